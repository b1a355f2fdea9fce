package dev.writ.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.writ.internal.message.Failure;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One server of a target: holds the {@link Connection} to it, and reconnects with a back-off. Owned
 * by the router's event loop. It is not final, so that a test can have thousands that dial nobody.
 */
class Endpoint implements Balancer.Candidate {
  private enum State {
    IDLE,
    CONNECTING,
    READY,
    BACKING_OFF,
    CLOSED
  }

  final TargetRouter router;
  final ServerAddress address;

  /** Zero until its list has filed it. */
  int weight;

  /** The waiting calls that follow this server's attempts to connect. */
  final Set<ClientCall> waiters = new LinkedHashSet<>();

  private final EndpointList list;
  private final Backoff reconnects = new Backoff();
  private final Backoff avoidances = new Backoff();
  private State state = State.IDLE;
  private @Nullable Connection connection;
  private @Nullable Future<?> timer;

  /** Whether a call was answered on this connection. If none was, its loss starts a back-off. */
  private boolean hasAnswered;

  private @Nullable Failure failure;
  private long failedAt = -1;
  private long attemptAt;

  /** Set while the server is avoided. */
  private @Nullable Future<?> avoidTimer;

  Endpoint(EndpointList list, ServerAddress address) {
    this.list = list;
    this.router = list.router;
    this.address = address;
    attemptAt = router.now();
  }

  /** The connection that takes new calls, if there is one. */
  @Nullable Connection connection() {
    return connection;
  }

  @Override
  public int weight() {
    return weight;
  }

  @Override
  public double load() {
    return connection == null ? 0 : (double) connection.calls() / weight;
  }

  void connectIfIdle() {
    assert router.isOwner();
    if (state == State.IDLE) {
      state = State.CONNECTING;
      dial();
    }
  }

  void dial() {
    new Dialer(this).start();
  }

  boolean isIdle() {
    return state == State.IDLE;
  }

  boolean isClosed() {
    return state == State.CLOSED;
  }

  /** Without a connection: when its current or next attempt to connect was or is due. */
  long attemptAt() {
    return attemptAt;
  }

  boolean isConnecting() {
    return state == State.CONNECTING;
  }

  void connected(Connection ready) {
    assert router.isOwner();
    if (state != State.CONNECTING) {
      ready.retire();
      return;
    }
    state = State.READY;
    connection = ready;
    hasAnswered = false;
    failure = null;
    list.changed(this);
  }

  void connectFailed(Failure why) {
    if (state == State.CONNECTING) {
      failure = why;
      failedAt = router.now();
      backOff();
    }
  }

  /** A connection takes no more calls, because it has ended or its server is leaving. */
  void disconnected(Connection old) {
    assert router.isOwner();
    if (connection == old) {
      connection = null;
      if (hasAnswered) {
        attemptAt = router.now();
        becomeIdle();
      } else {
        backOff();
      }
    }
  }

  private void backOff() {
    long pause = reconnects.nextNanos();
    state = State.BACKING_OFF;
    attemptAt = router.now() + pause;
    timer = router.loop.schedule(this::becomeIdle, pause, NANOSECONDS);
    list.changed(this);
  }

  private void becomeIdle() {
    state = State.IDLE;
    list.changed(this);
  }

  /**
   * Whether a waiting call may still get a connection here. It stops waiting for this server when
   * an attempt to connect has failed since it began to wait, or the next would come after its
   * deadline. A call that a server has refused waits for no back-off.
   */
  boolean isWorthWaitingFor(ClientCall call) {
    Attempts attempts = call.attempts();
    boolean backingOff = state == State.BACKING_OFF;
    if (isClosed() || !attempts.mayUse(this) || (backingOff && attempts.wasRefused())) {
      return false;
    }
    boolean attemptComesTooLate = backingOff && failure != null && attemptAt > call.expiry();
    return call.waitsForReady || (failedAt < attempts.waitingSince && !attemptComesTooLate);
  }

  /** Why the last connection attempt failed, if it did. */
  @Nullable Failure failure() {
    return failure;
  }

  void answered() {
    hasAnswered = true;
    reconnects.reset();
  }

  void succeeded() {
    answered();
    avoidances.reset();
    router.retries.succeeded();
  }

  /** The server refused a call or let one time out, so others are preferred for a while. */
  void avoid() {
    if (!isAvoided() && !isClosed()) {
      avoidTimer = router.loop.schedule(this::stopAvoiding, avoidances.nextNanos(), NANOSECONDS);
      list.file(this);
    }
  }

  private void stopAvoiding() {
    avoidTimer = null;
    list.file(this);
  }

  @Override
  public boolean isAvoided() {
    return avoidTimer != null;
  }

  /** Takes no more calls. Those under way finish first. */
  void close() {
    Connection last = connection;
    state = State.CLOSED;
    connection = null;
    if (timer != null) {
      timer.cancel(false);
    }
    if (avoidTimer != null) {
      avoidTimer.cancel(false);
    }
    if (last != null) {
      last.retire();
    }
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
