package dev.writ.nameserver.raft;

import dev.writ.names.protocol.UnconfirmedException;
import dev.writ.nameserver.registry.Write;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ratis.protocol.Message;
import org.jspecify.annotations.Nullable;

/**
 * Puts writes in the log, one batch at a time on a thread of its own, and so also knows when the
 * registry may be read. Thread-safe.
 *
 * <p>A read is linearizable if no other member has been elected. Every later leader holds each
 * batch that we commit, received it after we sent it, and then waited a whole election timeout
 * before it stood. So for most of that time after sending a batch that commits, reads need ask no
 * one. When there are reads but no writes, empty batches keep this lease going.
 *
 * <p>Ratis 3.2.2's own linearizable read will not do: it confirms each commit index only once, so a
 * leader that is cut off goes on answering from its old state.
 */
final class Proposer implements AutoCloseable {
  /** The rest of the election timeout allows for clocks that run at different rates. */
  private static final long LEASE_NANOS = RatisSettings.ELECTION_TIMEOUT.toNanos() * 4 / 5;

  /** By then the client has tried elsewhere. */
  private static final long GIVE_UP_SECONDS = 5;

  interface Log {
    /** Returns the state machine's reply once an entry is committed and applied. */
    Message append(Message entry) throws IOException, InterruptedException;
  }

  /** Without a write, it only wants some batch to commit. */
  private record Proposal(@Nullable Write write, CompletableFuture<Integer> result) {}

  private final Log log;
  private final long stamp = new SecureRandom().nextLong();
  private final BlockingQueue<Proposal> waiting = new LinkedBlockingQueue<>();
  private final AtomicBoolean extending = new AtomicBoolean();
  private final AtomicInteger writers = new AtomicInteger();
  private final Thread thread = new Thread(this::run, "proposer");
  private volatile long leaseEnd = System.nanoTime();
  private volatile long sentAt;
  private volatile boolean sending;
  private volatile boolean closed;

  Proposer(Log log) {
    this.log = log;
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  /** Returns a write's result once it is on a majority's disks. */
  int write(Write write) throws UnconfirmedException {
    writers.incrementAndGet();
    try {
      return await(propose(write));
    } finally {
      writers.decrementAndGet();
    }
  }

  /** Returns once the writes that were under way have been applied. */
  void settle() throws UnconfirmedException {
    if (writers.get() > 0 || sending) {
      await(propose(null));
    }
  }

  /** Whether a batch has been waiting this long to be committed and applied. */
  boolean isStalledFor(Duration time) {
    return sending && System.nanoTime() - sentAt > time.toNanos();
  }

  /** Returns once the registry holds every write that was acknowledged before this call. */
  void confirmLeadership() throws UnconfirmedException {
    long left = leaseEnd - System.nanoTime();
    if (left <= 0) {
      await(propose(null));
    } else if (left < LEASE_NANOS / 2 && !extending.get() && !extending.getAndSet(true)) {
      propose(null);
    }
  }

  private Proposal propose(@Nullable Write write) {
    Proposal proposal = new Proposal(write, new CompletableFuture<>());
    waiting.add(proposal);
    return proposal;
  }

  private int await(Proposal proposal) throws UnconfirmedException {
    try {
      return proposal.result().get(GIVE_UP_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw new UnconfirmedException(Replica.rootMessage(e));
    } catch (TimeoutException e) {
      waiting.remove(proposal);
      throw new UnconfirmedException("no majority answered in " + GIVE_UP_SECONDS + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnconfirmedException("interrupted");
    }
  }

  private void run() {
    List<Proposal> taken = new ArrayList<>();
    while (!closed) {
      try {
        commit(gather(taken), taken);
      } catch (IOException | InterruptedException | RuntimeException e) {
        taken.forEach(proposal -> proposal.result().completeExceptionally(e));
      }
      sending = false;
      taken.clear();
      extending.set(false);
    }
    waiting.forEach(
        proposal -> proposal.result().completeExceptionally(new IOException("stopping")));
  }

  private Batch gather(List<Proposal> taken) throws IOException, InterruptedException {
    Batch batch = new Batch(stamp);
    for (Proposal next = waiting.take();
        next != null;
        next = batch.isFull() ? null : waiting.poll()) {
      taken.add(next);
      if (next.write() != null) {
        batch.add(next.write());
      }
    }
    return batch;
  }

  private void commit(Batch batch, List<Proposal> taken) throws IOException, InterruptedException {
    sentAt = System.nanoTime();
    sending = true;
    var results = ((Batch.Results) log.append(batch.toMessage())).ofWrites().iterator();
    leaseEnd = sentAt + LEASE_NANOS;
    taken.forEach(
        proposal -> proposal.result().complete(proposal.write() == null ? 0 : results.next()));
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }
}
