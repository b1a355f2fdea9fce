package dev.writ.server;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.message.Failure;
import dev.writ.internal.message.MessageOutput;
import dev.writ.internal.message.Payload;
import dev.writ.internal.threads.IoLoops;
import dev.writ.internal.threads.Mailbox;
import dev.writ.rpc.Outcome;
import dev.writ.server.ReplyClaim.Wait;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a call's result, or its items one after another, as there is room for them. A small one
 * needs no claim unless its client has stopped reading. {@link Invocation} extends this, which
 * saves an object for each call. Owned by whichever thread is encoding.
 */
abstract class ReplyEncoder extends Mailbox.Task implements MessageOutput.Meter {
  /** A reply this small costs no more than the call that would wait with it. */
  private static final int TRIVIAL_BYTES = 512;

  final ServerCall call;

  private Wait wait = Wait.NEVER;
  private @Nullable ReplyClaim claim;

  ReplyEncoder(ServerCall call) {
    this.call = call;
  }

  /** Follow this with {@link #unwritable} if it throws. */
  final Payload encodeWithRoom(@Nullable Object value, Wait allowed) throws IOException {
    wait = allowed;
    Payload message = call.request.writeResult(value, this);
    call.resultEncoded(message.size());
    if (claim == null && (message.size() <= TRIVIAL_BYTES || !call.connection.queue.isHeld())) {
      return message;
    }
    try {
      if (claim == null) {
        grow(MessageOutput.footprint(message.size()));
      }
      Payload counted = message.countedUntilReleased(requireNonNull(claim)::giveBack);
      claim = null;
      return counted;
    } catch (Throwable e) {
      message.release();
      throw e;
    }
  }

  @Override
  public final void grow(int bytes) throws IOException {
    if (claim == null) {
      claim = new ReplyClaim(call);
    }
    claim.grow(bytes, IoLoops.isIoThread() ? Wait.NEVER : wait);
  }

  /** What the caller is told when encoding {@code what} has thrown. */
  final Failure unwritable(String what, Throwable thrown) {
    ReplyClaim last = claim;
    claim = null;
    if (last != null) {
      last.giveBack();
      Failure refusal = last.refusal();
      if (refusal != null) {
        return refusal;
      }
    }
    call.connection.runtime.handlerLog.codecFailed(call.method(), thrown);
    return Failure.ofCodec("write", what, thrown, Outcome.EXECUTED);
  }
}
