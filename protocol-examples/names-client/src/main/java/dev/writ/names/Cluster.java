package dev.writ.names;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.writ.client.RpcClient;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.names.protocol.NameService;
import dev.writ.names.protocol.UnconfirmedException;
import dev.writ.names.protocol.WriteId;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import java.time.Duration;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The name servers as a client sees them: sends each call to whichever leads. Thread-safe. */
final class Cluster implements AutoCloseable {
  private static final long PAUSE_NANOS = Duration.ofMillis(10).toNanos();
  private static final int MOST_DOUBLINGS = 5;

  interface Request<T> {
    T sendTo(NameService leader) throws UnconfirmedException;
  }

  interface Write<T> {
    T sendTo(NameService leader, WriteId id) throws UnconfirmedException;
  }

  private final RpcClient client;
  private final ScheduledExecutorService timer = Timers.start("writ-names-timer");
  private final List<String> given;
  private final Deque<WriteId> idleWriters = new ConcurrentLinkedDeque<>();
  private volatile List<String> learned = List.of();
  private volatile boolean everReached;
  private volatile boolean closed;
  private volatile @Nullable CompletableFuture<Member> leader;
  private volatile @Nullable LeaderSearch lastSearch;

  Cluster(RpcClient client, String servers) {
    this.client = client;
    this.given = Arrays.stream(servers.split(",", -1)).map(String::strip).toList();
    given.forEach(target -> open(target).close()); // refuses a malformed one now
  }

  /** Sends a write until it is confirmed. Every attempt has the same id, so it applies once. */
  <T> T write(Duration patience, Write<T> write) {
    WriteId idle = idleWriters.poll();
    WriteId id = idle != null ? idle.next() : new WriteId(UUID.randomUUID(), 1);
    try {
      return call(patience, leader -> write.sendTo(leader, id));
    } finally {
      idleWriters.push(id);
    }
  }

  /**
   * Sends a request, and again to each new leader until it is answered or the patience is spent.
   */
  <T> T call(Duration patience, Request<T> request) {
    long deadline = System.nanoTime() + patience.toNanos();
    Outcome outcome = Outcome.NOT_EXECUTED;
    for (int failures = 0; ; failures++) {
      Member member = null;
      long sentAt = 0;
      Exception failure;
      try {
        member = awaitLeader(deadline);
        sentAt = System.nanoTime();
        return request.sendTo(member.calls());
      } catch (UnconfirmedException e) {
        outcome = Outcome.UNKNOWN;
        failure = e;
      } catch (RpcException e) {
        if (!isWorthRetrying(e, member, sentAt)) {
          throw outcome == Outcome.UNKNOWN && e.outcome() == Outcome.NOT_EXECUTED
              ? new RpcException(e.status(), outcome, "a repeated call failed: " + reasonOf(e), e)
              : e;
        }
        outcome = e.outcome() == Outcome.NOT_EXECUTED ? outcome : Outcome.UNKNOWN;
        failure = e;
      }
      if (member != null) {
        if (!(failure instanceof RpcException e && e.status() == Status.OVERLOADED)) {
          forget(member);
        }
        pause(failures, deadline);
      }
      if (System.nanoTime() - deadline >= 0) {
        String message = "the name server gave no answer in %d ms: %s";
        throw new RpcException(
            Status.UNAVAILABLE,
            outcome,
            message.formatted(patience.toMillis(), reasonOf(failure)),
            failure);
      }
    }
  }

  /**
   * The failure's message, without its status and outcome. Those describe one attempt, and the
   * whole call may have a different outcome.
   */
  private static String reasonOf(Exception failure) {
    String message = String.valueOf(failure.getMessage());
    return failure instanceof RpcException e
        ? message.replace(e.status() + " (" + e.outcome() + "): ", "")
        : message;
  }

  /**
   * Backs off before the next attempt. There is no pause after the first failure, which usually
   * means only that another member leads now.
   */
  private static void pause(int earlierFailures, long deadline) {
    if (earlierFailures > 0) {
      long most = PAUSE_NANOS << Math.min(earlierFailures, MOST_DOUBLINGS);
      long jittered = ThreadLocalRandom.current().nextLong(most / 2, most);
      LockSupport.parkNanos(Math.min(jittered, deadline - System.nanoTime()));
    }
  }

  private boolean isWorthRetrying(RpcException e, @Nullable Member member, long sentAt) {
    if (closed || Thread.currentThread().isInterrupted()) {
      return false;
    }
    return switch (e.status()) {
      // If the call ended well before its own deadline, it was made inside a handler whose deadline
      // has passed. Another attempt would fail in the same way.
      case DEADLINE_EXCEEDED ->
          member == null || System.nanoTime() - sentAt > Member.ATTEMPT.toNanos() / 2;
      // A registry that was never reached is more likely mistyped than in an election.
      case UNAVAILABLE, OVERLOADED -> everReached;
      // Another thread has just given up on this member.
      case CANCELLED -> member != null && member.isClosed();
      default -> false;
    };
  }

  private Member awaitLeader(long deadline) {
    try {
      return leader().get(Math.max(deadline - System.nanoTime(), 0), NANOSECONDS);
    } catch (ExecutionException e) {
      throw RpcException.find(e).orElseThrow(() -> new IllegalStateException(e));
    } catch (TimeoutException e) {
      throw requireNonNull(lastSearch).noLeader();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RpcException(Status.CANCELLED, Outcome.NOT_EXECUTED, "interrupted", e);
    }
  }

  /** The leader as last known, or the search for one, which all who ask meanwhile share. */
  CompletableFuture<Member> leader() {
    CompletableFuture<Member> known = leader;
    return known != null && !known.isCompletedExceptionally() ? known : search();
  }

  private synchronized CompletableFuture<Member> search() {
    if (closed) {
      return CompletableFuture.failedFuture(closedException());
    }
    CompletableFuture<Member> known = leader;
    if (known == null || known.isCompletedExceptionally()) {
      LeaderSearch started = new LeaderSearch(this);
      lastSearch = started;
      known = started.start();
      leader = known;
    }
    return known;
  }

  /** Notes that a member failed as the leader. */
  synchronized void forget(Member member) {
    if (!member.isClosed()) {
      member.close();
      leader = null;
    }
  }

  /** Asks a member for its status, and learns the other members from it. */
  CompletableFuture<MemberStatus> ask(Member member, Duration patience) {
    return member
        .callsWithin(patience)
        .status()
        .thenApply(
            status -> {
              everReached = true;
              learned = status.members().isEmpty() ? learned : status.members();
              return status;
            });
  }

  /** Makes new proxies for a member, which the caller must close. */
  Member open(String target) {
    return new Member(client, target);
  }

  /** The members that this client was given and those it has heard of. */
  Set<String> targets() {
    Set<String> targets = new LinkedHashSet<>(given);
    targets.addAll(learned);
    return targets;
  }

  /** Copies the members that an earlier client had learned, if this one has learned none yet. */
  void recall(Cluster earlier) {
    if (learned.isEmpty() && !earlier.learned.isEmpty()) {
      learned = earlier.learned;
    }
  }

  boolean everReached() {
    return everReached;
  }

  /** The one thread behind all of this client's timers. A task on it must not block. */
  ScheduledExecutorService timer() {
    return timer;
  }

  @Override
  public void close() {
    CompletableFuture<Member> search;
    synchronized (this) {
      closed = true;
      search = leader;
      leader = null;
    }
    if (search != null) {
      search.completeExceptionally(closedException());
      var unused = search.thenAccept(Member::close);
    }
    // Not shutdownNow: a scheduled poll must still run, to close its member.
    timer.shutdown();
  }

  private static RpcException closedException() {
    return new RpcException(
        Status.CANCELLED, Outcome.NOT_EXECUTED, "the name client is closed", null);
  }
}
