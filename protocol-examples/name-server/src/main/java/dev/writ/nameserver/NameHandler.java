package dev.writ.nameserver;

import dev.writ.names.Addresses;
import dev.writ.names.Entry;
import dev.writ.names.Names;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.names.protocol.NameService;
import dev.writ.names.protocol.Position;
import dev.writ.names.protocol.UnconfirmedException;
import dev.writ.names.protocol.Update;
import dev.writ.names.protocol.WriteId;
import dev.writ.nameserver.raft.Peer;
import dev.writ.nameserver.raft.Replica;
import dev.writ.nameserver.registry.Command;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves the protocol with plain blocking methods. Arguments are checked here, before the log: a
 * client may be anyone's, and what is in the log must apply the same way in every release.
 */
record NameHandler(
    Supplier<String> address,
    Replica replica,
    Registry registry,
    LeaseKeeper leases,
    Watchers watchers,
    Capacity capacity)
    implements NameService {

  @Override
  public void bind(WriteId id, List<Entry> entries) throws UnconfirmedException {
    add(id, new Command.Bind(checked(entries)));
  }

  @Override
  public void bindVacant(WriteId id, List<Entry> entries) throws UnconfirmedException {
    List<Entry> checked = checked(entries);
    replica.prepareRead();
    // A holder whose place is taken keeps asking, and that should not fill the log.
    if (!checked.stream().allMatch(registry::hasAddressOf)) {
      add(id, new Command.BindVacant(checked));
    }
  }

  @Override
  public boolean bindIfAbsent(WriteId id, Entry entry) throws UnconfirmedException {
    return add(id, new Command.BindIfAbsent(entry.checked())) > 0;
  }

  @Override
  public boolean replace(WriteId id, String oldTarget, Entry entry) throws UnconfirmedException {
    return add(id, new Command.Replace(Addresses.check(oldTarget), entry.checked())) > 0;
  }

  @Override
  public int unbind(WriteId id, String name, @Nullable String target) throws UnconfirmedException {
    return write(
        id, new Command.Unbind(Names.name(name), target == null ? null : Addresses.check(target)));
  }

  @Override
  public void release(List<Long> ids) throws UnconfirmedException {
    checkAtMost(MAX_PAGE, ids.size(), "the number of leases in a call");
    write(null, new Command.Release(List.copyOf(ids)));
  }

  @Override
  public List<Long> renew(List<Long> ids) {
    checkAtMost(MAX_PAGE, ids.size(), "the number of leases in a call");
    replica.checkLeads();
    // The holder is alive, and that counts even if the confirmation then takes long.
    List<Long> lost = leases.renew(ids, replica.term());
    replica.prepareRead();
    return lost;
  }

  @Override
  public List<Entry> lookup(String name) {
    replica.prepareRead();
    return registry.lookup(Names.name(name));
  }

  @Override
  public List<Entry> list(String prefix, @Nullable Entry after, int limit) {
    if (limit < 1 || limit > MAX_PAGE) {
      throw new IllegalArgumentException(
          "limit must be from 1 to " + MAX_PAGE + ", but was " + limit);
    }
    replica.prepareRead();
    return registry.list(Names.prefix(prefix), after, limit);
  }

  @Override
  public Flow.Publisher<Update> watch(String prefix, @Nullable Position after) {
    replica.prepareRead();
    return watchers.watch(Names.prefix(prefix), after);
  }

  @Override
  public CompletableFuture<MemberStatus> status() {
    return CompletableFuture.completedFuture(
        new MemberStatus(
            address.get(),
            replica.role(),
            replica.members().stream().map(Peer::target).toList(),
            replica.term(),
            registry.position().revision(),
            registry.nameCount(),
            registry.leaseCount(),
            watchers.count()));
  }

  private int add(WriteId id, Command command) throws UnconfirmedException {
    replica.checkLeads();
    try {
      capacity.checkRoomToBind();
    } catch (IllegalStateException full) {
      // A resent write gets the answer of its first attempt, which may still be in the queue.
      replica.settle();
      if (!registry.hasApplied(id)) {
        throw full;
      }
    }
    return write(id, command);
  }

  private int write(@Nullable WriteId id, Command command) throws UnconfirmedException {
    int result = replica.write(new Write(id, command));
    return switch (result) {
      case Registry.TOO_MANY_ADDRESSES ->
          throw new IllegalStateException(
              "a name may have at most " + MAX_ADDRESSES + " addresses");
      case Registry.SUPERSEDED ->
          throw new IllegalStateException("this write arrived after a later one of its writer");
      default -> result;
    };
  }

  private static List<Entry> checked(List<Entry> entries) {
    long footprint = entries.stream().mapToLong(Entry::footprint).sum();
    checkAtMost(MAX_WRITE_FOOTPRINT, footprint, "the footprint of a write");
    return entries.stream().map(Entry::checked).toList();
  }

  private static void checkAtMost(int limit, long value, String what) {
    if (value > limit) {
      throw new IllegalArgumentException(what + " may be at most " + limit + ", but was " + value);
    }
  }
}
