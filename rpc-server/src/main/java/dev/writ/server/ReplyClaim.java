package dev.writ.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.base.Time;
import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.Signature.Style;
import dev.writ.internal.threads.Mailbox;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The room that one large reply or stream item takes while it is encoded. Owned by the encoding
 * thread, which posts it after the message, so that the event loop gives the room back.
 */
final class ReplyClaim extends Mailbox.Task {
  /** How the encoding thread may wait for budget. */
  enum Wait {
    /** It is an I/O thread, or belongs to a publisher or future that serves other calls too. */
    NEVER,
    /** It has completed a future, so it encodes at once, and another thread waits for the room. */
    AFTERWARDS,
    /** It is one of a fixed number, which a client that reads nothing must not occupy. */
    WHILE_CLIENT_READS,
    UNTIL_CALL_ENDS
  }

  private static final long NOT_READING = SECONDS.toNanos(2);

  /** Room is freed in many places, all on the path of every call, so it is polled for instead. */
  private static final long LONGEST_PAUSE_MILLIS = 32;

  private final ServerCall call;
  private final ReplyBudget.Share budget;
  private long bytes;

  /** Bytes that have been made and have no room yet. */
  private long early;

  private @Nullable Failure refusal;

  ReplyClaim(ServerCall call) {
    this.call = call;
    this.budget = call.connection.replyBudget;
  }

  void grow(int more, Wait wait) throws IOException {
    boolean taken =
        switch (wait) {
          case NEVER -> budget.tryForce(more);
          case AFTERWARDS -> budget.tryHoldWaiting(more);
          default -> budget.tryTake(this, more) || holdAndAwait(more, wait);
        };
    if (!taken) {
      String reason =
          "the server has "
              + call.connection.memory().noRoomFor(bytes + early + more)
              + " to send the reply";
      refusal = new Failure(Status.OVERLOADED, Outcome.EXECUTED, reason);
      throw new IOException(reason);
    }
    if (wait == Wait.AFTERWARDS) {
      early += more;
    } else {
      bytes += more;
    }
  }

  /** Counts a result while it waits. An item is not counted: a stream has only one waiting. */
  private boolean holdAndAwait(int more, Wait wait) {
    long held = call.method().style() == Style.STREAM ? 0 : bytes + more;
    if (!budget.tryHoldWaiting(held)) {
      return false;
    }
    try {
      return await(more, wait);
    } finally {
      budget.releaseWaiting(held);
    }
  }

  /** Gets room for what was made with {@link Wait#AFTERWARDS}, unless the call ends first. */
  void awaitRoom() {
    int more = Math.toIntExact(early);
    if (budget.tryTake(this, more) || await(more, Wait.UNTIL_CALL_ENDS)) {
      bytes += more;
      releaseEarly();
    }
  }

  private void releaseEarly() {
    if (early > 0) {
      budget.releaseWaiting(early);
      early = 0;
    }
  }

  private boolean await(int more, Wait wait) {
    budget.addWaiting(1);
    try {
      call.connection.post(call.connection.callThrottle::update);
      long start = Time.now();
      for (long pause = 1; !call.isCancelled(); pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
        Uninterruptibles.sleepUninterruptibly(pause, MILLISECONDS);
        if (budget.tryTake(this, more)) {
          return true;
        }
        long lastMoved = Math.max(start, call.connection.outbox().lastDrained());
        if (wait == Wait.WHILE_CLIENT_READS && Time.now() - lastMoved > NOT_READING) {
          break;
        }
      }
      return false;
    } finally {
      budget.addWaiting(-1);
      call.connection.post(call.connection.callThrottle::update);
    }
  }

  /** Why {@link #grow} threw, if it did. The user's code may have wrapped that exception. */
  @Nullable Failure refusal() {
    return refusal;
  }

  void giveBack() {
    releaseEarly();
    budget.giveBack(this, bytes);
  }

  @Override
  public void run() {
    try {
      call.connection.callThrottle.update();
    } finally {
      giveBack();
    }
  }
}
