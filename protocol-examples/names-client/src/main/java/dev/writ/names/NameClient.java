package dev.writ.names;

import static java.util.Objects.requireNonNull;

import dev.writ.client.RpcClient;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.names.protocol.NameService;
import dev.writ.server.RpcServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The client of a name server, alone or in a cluster. Thread-safe.
 *
 * <pre>{@code
 * try (NameClient names = NameClient.connect("127.0.0.1:7420")) {
 *   names.announce("/services/greeter", server);
 *   names.lookup("/services/greeter").forEach(entry -> System.out.println(entry.target()));
 * }
 * }</pre>
 *
 * <p>Calls wait through elections and restarts, and a write applies once however often it is
 * resent. A malformed name or address is an {@code IllegalArgumentException}, a full registry an
 * {@code IllegalStateException}, and any other failure an {@code RpcException}.
 */
public final class NameClient implements AutoCloseable {
  /** How long a call keeps trying, unless another time is given. */
  public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(30);

  private final Cluster cluster;
  private final Duration patience;
  private final LeaseRenewer leases;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final @Nullable RpcClient ownClient;

  private NameClient(Cluster cluster, Duration patience, @Nullable RpcClient ownClient) {
    this.cluster = cluster;
    this.patience = patience;
    this.ownClient = ownClient;
    this.leases = new LeaseRenewer(this, cluster);
  }

  /**
   * Makes a client for {@code host:port[,host:port]}. Any one member of a cluster leads to the
   * others. It connects at the first call, which fails at once if none of them is listening.
   */
  public static NameClient connect(String servers) {
    RpcClient client = RpcClient.builder().build();
    try {
      return new NameClient(new Cluster(client, servers), DEFAULT_PATIENCE, client);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  /** As {@link #connect(String)}, through a client that the caller configures and closes. */
  public static NameClient connect(String servers, RpcClient client, Duration patience) {
    if (patience.isNegative() || patience.isZero()) {
      throw new IllegalArgumentException("patience must be positive, but was " + patience);
    }
    return new NameClient(new Cluster(client, servers), patience, null);
  }

  /** Adds a permanent address to a name. */
  public void bind(String name, String target) {
    bind(Entry.of(name, target));
  }

  /** Adds an entry, in place of any with the same name and address. */
  public void bind(Entry entry) {
    bindAtOnce(List.of(entry), patience);
  }

  /** Binds many entries, in order and in few writes. If it fails, the first ones may be bound. */
  public void bindAll(Iterable<Entry> entries) {
    inParts(entries, part -> bindAtOnce(part, patience));
  }

  /** As {@link #bindAll}, but skips each entry whose name already has its address. */
  void bindVacant(List<Entry> entries) {
    inParts(
        entries,
        part ->
            cluster.write(
                patience,
                (leader, id) -> {
                  leader.bindVacant(id, part);
                  return true;
                }));
  }

  private static void inParts(Iterable<Entry> entries, Consumer<List<Entry>> write) {
    List<Entry> part = new ArrayList<>();
    int footprint = 0;
    for (Entry entry : entries) {
      if (footprint + entry.footprint() > NameService.MAX_WRITE_FOOTPRINT) {
        write.accept(part);
        part.clear();
        footprint = 0;
      }
      part.add(entry);
      footprint += entry.footprint();
    }
    if (!part.isEmpty()) {
      write.accept(part);
    }
  }

  void bindAtOnce(List<Entry> entries, Duration patience) {
    cluster.write(
        patience,
        (leader, id) -> {
          leader.bind(id, entries);
          return true;
        });
  }

  /** Binds an entry only if its name has no address yet, and tells whether it did. */
  public boolean bindIfAbsent(Entry entry) {
    return bindIfAbsent(entry, patience);
  }

  boolean bindIfAbsent(Entry entry, Duration patience) {
    return cluster.write(patience, (leader, id) -> leader.bindIfAbsent(id, entry));
  }

  /** Swaps an address for an entry in one step, only if the entry's name has that address. */
  public boolean replace(String oldTarget, Entry entry) {
    Addresses.check(oldTarget);
    return cluster.write(patience, (leader, id) -> leader.replace(id, oldTarget, entry));
  }

  /** Removes all addresses of a name, and tells whether it had any. Names below it stay. */
  public boolean unbind(String name) {
    String checked = Names.name(name);
    return cluster.write(patience, (leader, id) -> leader.unbind(id, checked, null)) > 0;
  }

  /** Removes one address of a name, and tells whether it was there. */
  public boolean unbind(String name, String target) {
    Entry entry = Entry.of(name, target);
    return cluster.write(patience, (leader, id) -> leader.unbind(id, entry.name(), target)) > 0;
  }

  /** The entries of a name, or none. It sees every write that finished before it began. */
  public List<Entry> lookup(String name) {
    String checked = Names.name(name);
    return cluster.call(patience, leader -> leader.lookup(checked));
  }

  /** All entries at or below a prefix, by name and address. Writes can fall between its pages. */
  public List<Entry> list(String prefix) {
    List<Entry> all = new ArrayList<>();
    List<Entry> page;
    do {
      page = list(prefix, all.isEmpty() ? null : all.get(all.size() - 1), NameService.MAX_PAGE);
      all.addAll(page);
    } while (page.size() == NameService.MAX_PAGE);
    return all;
  }

  /**
   * A page of up to 1000 entries after the given one, or from the start. A short one is the last.
   */
  public List<Entry> list(String prefix, @Nullable Entry after, int limit) {
    String checked = Names.prefix(prefix);
    return cluster.call(patience, leader -> leader.list(checked, after, limit));
  }

  /** Tells a listener what is at or below a prefix, and then of each change, through any outage. */
  public Watch watch(String prefix, NameListener listener) {
    Watch watch = new Watch(cluster, Names.prefix(prefix), listener, watches::remove);
    watches.add(watch);
    watch.connect();
    return watch;
  }

  /** Binds an entry that goes when its lease is closed, or {@code time} after this process dies. */
  public Lease lease(Entry entry, Duration time) {
    Lease lease = new Lease(leases, entry, time, false);
    leases.acquire(lease, patience);
    return lease;
  }

  /**
   * As {@link #lease}, but only if the name has no address. The same condition applies when a lost
   * entry is bound again.
   *
   * <p>No two such leases of a name are {@linkplain Lease#isHeld held} at once. So if someone
   * unbinds the holder's entry, the name is refused to others until the holder has noticed, or its
   * lease has expired.
   */
  public Optional<Lease> leaseIfAbsent(Entry entry, Duration time) {
    Lease lease = new Lease(leases, entry, time, true);
    return leases.acquire(lease, patience) ? Optional.of(lease) : Optional.empty();
  }

  /** Leases a name for a server. Closing the server withdraws the name first, and then drains. */
  public Lease announce(String name, RpcServer server) {
    return announce(Entry.of(name, server.target()), server);
  }

  /** As {@link #announce(String, RpcServer)}, with a weight, metadata or another address. */
  public Lease announce(Entry entry, RpcServer server) {
    Lease lease = lease(entry, Lease.DEFAULT_TIME);
    server.beforeDrain(lease::close);
    return lease;
  }

  /**
   * As {@link #announce(String, RpcServer)}, but returns at once, and binds the name as soon as the
   * registry can be reached. {@link Lease#isHeld} tells when it has.
   */
  public Lease announceInBackground(String name, RpcServer server) {
    return announceInBackground(Entry.of(name, server.target()), server);
  }

  /** As {@link #announceInBackground(String, RpcServer)}, for a whole entry. */
  public Lease announceInBackground(Entry entry, RpcServer server) {
    Lease lease = new Lease(leases, entry, Lease.DEFAULT_TIME, false);
    leases.acquireLater(lease);
    server.beforeDrain(lease::close);
    return lease;
  }

  /** What each member says of itself now, sorted by address. */
  public List<MemberStatus> status() {
    return status((member, cause) -> {});
  }

  /** As {@link #status()}, and tells, on any thread, why each unreachable member gave no answer. */
  public List<MemberStatus> status(BiConsumer<String, Throwable> onUnreachable) {
    Map<String, MemberStatus> byMember = new TreeMap<>();
    Set<String> asked = new HashSet<>();
    // The first answers may name more members.
    while (!asked.containsAll(cluster.targets())) {
      List<CompletableFuture<MemberStatus>> answers =
          cluster.targets().stream()
              .filter(asked::add)
              .map(target -> statusOf(target, onUnreachable))
              .toList();
      answers.stream().map(CompletableFuture::join).forEach(s -> byMember.put(s.member(), s));
    }
    return List.copyOf(byMember.values());
  }

  private CompletableFuture<MemberStatus> statusOf(
      String target, BiConsumer<String, Throwable> onUnreachable) {
    Member member = cluster.open(target);
    return cluster
        .ask(member, patience)
        .whenComplete((status, failure) -> member.close())
        .exceptionally(
            wrapped -> {
              onUnreachable.accept(target, requireNonNull(wrapped.getCause()));
              return new MemberStatus(
                  target, MemberStatus.Role.UNREACHABLE, List.of(), 0, 0, 0, 0, 0);
            });
  }

  /** Ends this client's watches and releases its leases. */
  @Override
  public void close() {
    watches.forEach(Watch::close);
    leases.close();
    cluster.close();
    if (ownClient != null) {
      ownClient.close();
    }
  }

  Cluster cluster() {
    return cluster;
  }

  void schedule(Duration delay, Runnable task) {
    Timers.after(cluster.timer(), delay.toMillis(), task);
  }
}
