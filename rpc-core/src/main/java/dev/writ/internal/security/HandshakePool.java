package dev.writ.internal.security;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import com.google.common.collect.MapMaker;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.base.Limits;
import dev.writ.internal.base.LogQuota;
import dev.writ.internal.base.Printable;
import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.Services;
import dev.writ.internal.threads.Threads;
import dev.writ.internal.threads.WorkerPool;
import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.ServerWire;
import dev.writ.rpc.Status;
import dev.writ.security.Caller;
import dev.writ.security.ServerSecurity;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What all handshakes and reviews of one server share: threads, a bound on the number of
 * handshakes, and the log. Thread-safe.
 */
public final class HandshakePool {
  private static final Logger log = LoggerFactory.getLogger(ServerSecurity.class);
  private static final int THREADS = 32;
  private static final int REVIEW_THREADS = 128;

  /** What an unauthenticated client may send, and as much again for TLS's own buffers. */
  private static final int BYTES_PER_HANDSHAKE = 2 * Handshake.MOST_BYTES;

  final ServerPolicy policy;
  final List<ServerWire> wires;
  final ExecutorService blocking;
  private final int mostHandshakes;
  private final LogQuota quota =
      new LogQuota(count -> log.info("{} more lines were left out", count));

  /** Apart from the handshakes' threads, so that neither waits for the other. */
  final WorkerPool reviewers = new WorkerPool("writ-access-review", REVIEW_THREADS);

  /** What each client last showed, for as long as one of its connections refers to it. */
  private final ConcurrentMap<Client, AtomicReference<Evidence>> newest =
      new MapMaker().weakValues().makeMap();

  private record Client(Caller proven, UUID id) {}

  /** The connections that have sent something but proved nothing, oldest first. Lock it. */
  private final Set<Link> unauthenticated = new LinkedHashSet<>();

  /** Starts no thread until a connection comes. */
  public HandshakePool(
      ServerSecurity security, List<ServerWire> wires, Services services, Limits limits) {
    this((ServerPolicy) security, wires, limits, newPool(mostHandshakes(limits)));
    policy.rules().forEach(rule -> rule.check(services));
  }

  HandshakePool(
      ServerPolicy policy, List<ServerWire> wires, Limits limits, ExecutorService blocking) {
    this.policy = policy;
    this.wires = wires;
    this.mostHandshakes = mostHandshakes(limits);
    this.blocking = blocking;
  }

  private static int mostHandshakes(Limits limits) {
    return (int) Longs.constrainToRange(limits.bufferedBytes() / BYTES_PER_HANDSHAKE, 64, 1 << 16);
  }

  private static ExecutorService newPool(int mostHandshakes) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            10,
            SECONDS,
            new LinkedBlockingQueue<>(2 * mostHandshakes),
            Threads.daemons("writ-handshake"));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** Whether every caller must prove who it is. */
  public boolean authenticates() {
    return policy.authenticates();
  }

  /**
   * Keeps all bytes from a link until its client has passed. If the server {@link #authenticates},
   * the connection has its grants before the first of them.
   */
  public void guard(Link link, ReviewedConnection connection) {
    new ServerHandshake(this, link, connection).start();
  }

  public void close() {
    blocking.shutdownNow();
    reviewers.interruptTasks();
    reviewers.close();
    var unused = Uninterruptibles.awaitTerminationUninterruptibly(blocking, 1, SECONDS);
  }

  /** Lets evidence count for the client's older connections too, and returns where it is kept. */
  AtomicReference<Evidence> share(Caller proven, @Nullable UUID clientId, Evidence evidence) {
    AtomicReference<Evidence> own = new AtomicReference<>(evidence);
    AtomicReference<Evidence> shared =
        clientId == null ? null : newest.putIfAbsent(new Client(proven, clientId), own);
    if (shared == null) {
      return own;
    }
    shared.set(evidence);
    return shared;
  }

  /** Over the limit the oldest handshake is aborted, so slow clients cannot keep others out. */
  void began(Link link) {
    link.channel().closeFuture().addListener(closed -> ended(link));
    synchronized (unauthenticated) {
      unauthenticated.add(link);
      if (unauthenticated.size() > mostHandshakes) {
        Link oldest = unauthenticated.iterator().next();
        unauthenticated.remove(oldest);
        oldest.runOnLoop(() -> oldest.abort(new IOException("too many handshakes are under way")));
      }
    }
  }

  void ended(Link link) {
    synchronized (unauthenticated) {
      unauthenticated.remove(link);
    }
  }

  void lapsed(Link link, Caller caller, String reason) {
    if (quota.takeLine()) {
      log.info(
          "{} at {} must authenticate again: {}",
          Printable.of(caller.toString()),
          link.channel().remoteAddress(),
          reason);
    }
  }

  void notReviewed(Link link, Throwable trouble) {
    warn(
        "Cannot review the rights of " + link.channel().remoteAddress(),
        Throwables.getRootCause(trouble));
  }

  void refused(Link link, Failure refusal) {
    Object peer = link.channel().remoteAddress();
    String told = String.valueOf(refusal.message());
    Throwable root = Throwables.getRootCause(requireNonNull(refusal.cause()));
    if (refusal.status() != Status.UNAVAILABLE) {
      String reason = Mechanisms.reasonOf(root);
      if (quota.takeLine()) {
        log.info("Refused {}: {}{}", peer, told, told.contains(reason) ? "" : " (" + reason + ")");
      }
    } else {
      warn("Refused " + peer + ": " + told, root);
    }
  }

  /** What a store or a rule threw may quote a secret, so at default levels only its class shows. */
  private void warn(String event, Throwable thrown) {
    if (log.isDebugEnabled()) {
      log.debug("{}", event, thrown);
    } else if (quota.takeLine()) {
      log.warn(
          "{} ({}). The stack trace is logged at level DEBUG.", event, thrown.getClass().getName());
    }
  }
}
