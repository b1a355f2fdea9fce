package dev.writ.client;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.threads.BatonLoop;
import dev.writ.internal.wire.Decoder;
import dev.writ.rpc.Outcome;
import org.jspecify.annotations.Nullable;

/** A call that ends with one result. The loop stores it, and another thread decodes it. */
abstract class UnaryCall extends ClientCall {
  private @Nullable Payload result;
  private @Nullable Decoder decoder;
  private @Nullable Failure failure;

  UnaryCall(TargetRouter router, RemoteMethod method) {
    super(router, method);
  }

  /** Called on the event loop, to make some thread call {@link #takeResult}. */
  abstract void ended();

  @Override
  public final void accept(Payload message) {
    if (isDone()) {
      message.release(); // The call ended while its result was arriving.
      return;
    }
    decoder = requireNonNull(connection()).session().resultDecoder(method);
    finishSuccessfully();
    result = message;
    ended();
  }

  @Override
  final void failed(Failure why) {
    failure = why;
    ended();
  }

  final int resultBytes() {
    return result == null ? 0 : result.size();
  }

  public final BatonLoop loop() {
    return (BatonLoop) router.loop;
  }

  /** Replaces the result, if one has arrived, with a failure to deliver it. */
  final void dropResult(Throwable cause) {
    if (result != null) {
      result.release();
      result = null;
      failure = Failure.ofCodec("deliver", "the result", cause, Outcome.EXECUTED);
    }
  }

  /** Decodes the result or throws the failure, on the thread that will use it. Call it once. */
  final @Nullable Object takeResult() throws Throwable {
    if (failure != null) {
      throw exceptionFor(failure);
    }
    Payload message = requireNonNull(result);
    try {
      return requireNonNull(decoder).read(message);
    } catch (Throwable e) {
      throw Failure.ofCodec("read", "the result", e, Outcome.EXECUTED).toException(where());
    } finally {
      result = null; // A future refers to this call, and its user may keep it for long.
      decoder = null;
      message.release();
    }
  }
}
