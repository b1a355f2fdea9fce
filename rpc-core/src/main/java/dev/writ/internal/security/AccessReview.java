package dev.writ.internal.security;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.writ.internal.base.Time;
import dev.writ.internal.security.AccessCheck.Verdict;
import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.HandshakeException;
import dev.writ.rpc.Status;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Reviews one authenticated connection at each tick, for as long as it is open. Changed rights
 * apply at once. A proof that has lapsed ends the connection in steps, so that a client which has a
 * newer one loses no call:
 *
 * <pre>
 * tick 0  the client is asked to connect again; if it does, its new proof counts here too
 * tick 2  no more calls start, and the connection closes after the last
 * tick 3  the calls that are left fail
 * </pre>
 *
 * Owned by the link's event loop.
 */
final class AccessReview {
  private static final int TICKS_TO_STOP_NEW_CALLS = 2;
  private static final int TICKS_TO_FAIL_CALLS = 3;

  /** Callers keep their rights while the token store or a rule fails, but only for this long. */
  private static final int MOST_TICKS_WITHOUT_VERDICT = 30;

  /** New calls wait until the connection has closed, so it must close soon after its last call. */
  private static final int CLOSE_ATTEMPTS_PER_TICK = 200;

  private final HandshakePool pool;
  private final Link link;
  private final ReviewedConnection connection;
  private final AccessCheck access;
  private final long tickNanos;
  private Grants grants;
  private boolean reviewing;
  private int ticksWithoutVerdict;
  private @Nullable HandshakeException lapse;
  private int ticksSinceLapse;
  private boolean closing;

  AccessReview(
      HandshakePool pool,
      Link link,
      ReviewedConnection connection,
      AccessCheck access,
      Grants grants) {
    this.pool = pool;
    this.link = link;
    this.connection = connection;
    this.access = access;
    this.grants = grants;
    this.tickNanos = Time.nanos(pool.policy.reviewPeriod());
  }

  void start() {
    assert link.isOwner();
    connection.grant(grants);
    repeat(tickNanos, this::tick);
  }

  private void repeat(long nanos, Runnable task) {
    Future<?> timer =
        link.channel().eventLoop().scheduleWithFixedDelay(task, nanos, nanos, NANOSECONDS);
    link.channel().closeFuture().addListener(closed -> timer.cancel(false));
  }

  private void tick() {
    if (lapse == null && ++ticksWithoutVerdict > MOST_TICKS_WITHOUT_VERDICT) {
      beginLapse(
          new HandshakeException(
              Status.UNAVAILABLE,
              "the server has been unable to check the caller's rights for "
                  + Time.describe(MOST_TICKS_WITHOUT_VERDICT * tickNanos),
              null));
    } else if (lapse != null && ++ticksSinceLapse >= TICKS_TO_FAIL_CALLS) {
      connection.failCallsAndClose(lapse.status(), reasonOf(lapse));
    }
    if (!reviewing && !closing && link.isOpen()) {
      reviewing = true;
      pool.reviewers.execute(this::review);
    }
  }

  /** Runs where it may block. */
  private void review() {
    if (link.channel().isOpen()) {
      Verdict verdict = access.review();
      link.runOnLoop(() -> apply(verdict));
    }
  }

  private void apply(Verdict verdict) {
    assert link.isOwner();
    reviewing = false;
    if (!link.isOpen()) {
      return;
    }
    if (verdict.grants() != null) {
      regrant(verdict.grants());
    }
    if (verdict.refusal() != null) {
      if (lapse == null) {
        beginLapse(verdict.refusal());
      }
    } else if (verdict.trouble() != null) {
      pool.notReviewed(link, verdict.trouble());
    } else {
      lapse = null;
      ticksWithoutVerdict = 0;
    }
    if (lapse != null && ticksSinceLapse >= TICKS_TO_STOP_NEW_CALLS) {
      String reason = reasonOf(lapse);
      closing = true;
      repeat(tickNanos / CLOSE_ATTEMPTS_PER_TICK, () -> connection.closeIfAllAnswered(reason));
    }
  }

  private void regrant(Grants now) {
    boolean gained = !grants.covers(now);
    if (gained || !now.covers(grants)) {
      grants = now;
      connection.grant(now);
    }
    if (gained) {
      connection.askToReconnect(); // The native wire remembers a denial for the connection's life.
    }
  }

  private void beginLapse(HandshakeException refusal) {
    lapse = refusal;
    ticksSinceLapse = 0;
    pool.lapsed(link, grants.caller(), reasonOf(refusal));
    connection.askToReconnect();
  }

  private static String reasonOf(HandshakeException refusal) {
    return String.valueOf(refusal.getMessage());
  }
}
