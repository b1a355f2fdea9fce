package dev.writ.nameserver;

import static com.google.common.base.Preconditions.checkArgument;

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
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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
    FencingNumbers fences,
    Watchers watchers,
    Capacity capacity)
    implements NameService {
  /** The largest request is a write, whose written form takes under twice its footprint. */
  static final int MAX_REQUEST_BYTES = 2 * MAX_WRITE_FOOTPRINT;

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
    Entry checked = entry.checked();
    return checked.isLeased()
        ? leaseIfAbsent(id, checked)
        : add(id, new Command.BindIfAbsent(checked)) > 0;
  }

  /** The holder takes a yes as a renewal, and as a promise that nobody else has the name. */
  private boolean leaseIfAbsent(WriteId id, Entry entry) throws UnconfirmedException {
    replica.prepareRead();
    if (!registry.isFree(entry.name())) {
      replica.settle(); // an earlier attempt of this write may be what takes the name
      if (!registry.hasApplied(id)) {
        return false;
      }
    } else if (leases.hasJustStarted()) {
      throw RpcException.refuse(
          Status.OVERLOADED, "this member has just started, and waits for earlier lease holders");
    }
    if (add(id, new Command.BindIfAbsent(entry)) == 0) {
      return false;
    }
    List<Long> lease = List.of(entry.lease());
    try {
      // Other writes may have come between the look above and this one.
      if (registry.isPremature(entry.lease())) {
        release(lease);
        return false;
      }
      return renew(lease).isEmpty();
    } catch (RpcException refusal) {
      throw new UnconfirmedException(String.valueOf(refusal.getMessage())); // the entry is bound
    }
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
    write(null, new Command.Release(checkedLeases(ids)));
  }

  @Override
  public List<Long> renew(List<Long> ids) {
    return renewIn(replica.term(), checkedLeases(ids));
  }

  @Override
  public List<Long> renewAndFence(List<Long> ids) throws UnconfirmedException {
    List<Long> checked = checkedLeases(ids);
    long term = replica.term();
    replica.checkLeads();
    // Taken before the leases are seen to be held, so a later holder's number is higher.
    long next = fences.take(checked.size(), term);
    Set<Long> lost = new HashSet<>(renewIn(term, checked));
    List<Long> numbers = new ArrayList<>();
    for (long lease : checked) {
      numbers.add(lost.contains(lease) ? 0 : next++);
    }
    return numbers;
  }

  private List<Long> renewIn(long term, List<Long> ids) {
    replica.checkLeads();
    // The holder is alive, and that counts even if the confirmation then takes long.
    List<Long> lost = leases.renew(ids, term);
    replica.prepareRead();
    if (replica.term() != term) {
      throw RpcException.refuse(Status.UNAVAILABLE, "there was an election during this call");
    }
    return lost;
  }

  @Override
  public List<Entry> lookup(String name) {
    replica.prepareRead();
    return registry.lookup(Names.name(name));
  }

  @Override
  public List<Entry> list(String prefix, @Nullable Entry after, int limit) {
    checkArgument(
        limit >= 1 && limit <= MAX_PAGE, "limit must be from 1 to %s, but was %s", MAX_PAGE, limit);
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

  private static List<Long> checkedLeases(List<Long> ids) {
    checkNoNull(ids, "leases");
    checkAtMost(MAX_PAGE, ids.size(), "the number of leases in a call");
    return List.copyOf(ids);
  }

  private static List<Entry> checked(List<Entry> entries) {
    checkNoNull(entries, "entries");
    long footprint = entries.stream().mapToLong(Entry::footprint).sum();
    checkAtMost(MAX_WRITE_FOOTPRINT, footprint, "the footprint of a write");
    return entries.stream().map(Entry::checked).toList();
  }

  private static void checkNoNull(@Nullable List<?> list, String what) {
    if (list == null || list.stream().anyMatch(Objects::isNull)) {
      throw new IllegalArgumentException("the list of " + what + " cannot be null or hold null");
    }
  }

  private static void checkAtMost(int limit, long value, String what) {
    checkArgument(value <= limit, "%s may be at most %s, but was %s", what, limit, value);
  }
}
