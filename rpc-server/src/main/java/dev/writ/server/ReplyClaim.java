package dev.writ.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.base.Time;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.Signature.Style;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The room that one large reply or stream item takes. Owned by the encoding thread, and then by
 * whoever holds the payload, whose release gives the room back.
 */
final class ReplyClaim {
  /** How the encoding thread may wait for room. */
  enum Wait {
    /** It is an I/O thread, or belongs to a publisher or future that serves other calls too. */
    NEVER,
    /** It is one of a fixed number, which a client that reads nothing must not occupy. */
    WHILE_CLIENT_READS,
    UNTIL_CALL_ENDS
  }

  private static final long NOT_READING = SECONDS.toNanos(2);

  /** Room is freed in many places, some on the path of every call, so it is polled for instead. */
  private static final long LONGEST_PAUSE_MILLIS = 32;

  /** Whether it may pass the limit. Guarded by the {@link ReplyBudget}. */
  boolean overdraws;

  private final ServerCall call;
  private final ReplyBudget.Share budget;
  private long bytes;

  /** Whether it has grown by a large array. Of a list, only the part encoded so far is known. */
  private boolean sizeKnown;

  private @Nullable Failure refusal;

  ReplyClaim(ServerCall call) {
    this.call = call;
    this.budget = call.connection.replyBudget;
  }

  void grow(int more, Wait wait) throws IOException {
    sizeKnown |= more > Payload.LARGEST_CHUNK;
    boolean taken = wait != Wait.NEVER && (tryTake(more, true) || holdAndAwait(more, wait));
    if (!taken && !tryTake(more, false)) {
      String reason =
          "the server has no memory to hold a reply of "
              + (bytes + more)
              + " bytes or more, beside "
              + call.connection.runtime.replyBudget.buffered()
              + " bytes of unsent replies and other messages";
      refusal = new Failure(Status.OVERLOADED, Outcome.EXECUTED, reason);
      throw new IOException(reason);
    }
  }

  /** Notes the room at once, so that it is given back whatever is thrown next. */
  private boolean tryTake(int more, boolean canWait) {
    boolean taken = budget.tryTake(this, more, canWait);
    bytes += taken ? more : 0;
    return taken;
  }

  /** Counts a result while it waits. An item is not counted: a stream has only one waiting. */
  private boolean holdAndAwait(int more, Wait wait) {
    ReplyBudget all = call.connection.runtime.replyBudget;
    boolean isItem = call.method().style() == Style.STREAM;
    long held = isItem ? 0 : 2 * (bytes + more); // G1 rounds a large array up to whole regions.
    if (!isItem && !all.tryHoldOnHeap(held, sizeKnown)) {
      return false;
    }
    budget.waiting.incrementAndGet();
    try {
      call.connection.post(call.connection.callThrottle::update);
      return await(more, wait);
    } finally {
      all.releaseHeap(held);
      budget.waiting.decrementAndGet();
      call.connection.post(call.connection.callThrottle::update);
    }
  }

  private boolean await(int more, Wait wait) {
    long start = Time.now();
    for (long pause = 1; !call.isCancelled(); pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      Uninterruptibles.sleepUninterruptibly(pause, MILLISECONDS);
      if (tryTake(more, true)) {
        return true;
      }
      long lastMoved = Math.max(start, call.connection.outbox().lastDrained());
      if (wait == Wait.WHILE_CLIENT_READS && Time.now() - lastMoved > NOT_READING) {
        break;
      }
    }
    return false;
  }

  /** Why {@link #grow} threw, if it did. The user's code may have wrapped that exception. */
  @Nullable Failure refusal() {
    return refusal;
  }

  void giveBack() {
    budget.giveBack(this, bytes);
  }
}
