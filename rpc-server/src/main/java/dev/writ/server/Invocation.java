package dev.writ.server;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.call.Failure;
import dev.writ.internal.call.Interception;
import dev.writ.internal.call.Refusal;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.protocol.Signature.Style;
import dev.writ.internal.transport.Payload;
import dev.writ.rpc.Interceptor;
import dev.writ.rpc.Outcome;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' code for one call: decoding, interceptors, the handler and encoding. It never throws.
 */
final class Invocation implements Runnable {
  private final ServerCall call;

  /** Whether the handler ran without refusing, after which an interceptor's refusal is untrue. */
  private volatile boolean handlerAccepted;

  /** Null if a future or a stream will post it. */
  private @Nullable Reply reply;

  Invocation(ServerCall call) {
    this.call = call;
  }

  /** Serves the call on this thread, and releases the message. */
  void perform(Payload message) {
    @Nullable Object[] arguments;
    try {
      arguments = call.request.readArguments(message);
    } catch (Throwable e) {
      reply = new Reply.Failed(Failure.ofCodec("read", "the arguments", e, Outcome.NOT_EXECUTED));
      return;
    } finally {
      message.release();
    }
    try {
      call.runAsCaller(() -> reply = handle(arguments));
    } catch (Throwable thrown) {
      reply = failed(thrown);
    }
  }

  /** Reports to the call, on its event loop, after {@link #perform}. */
  @Override
  public void run() {
    call.returned(reply);
  }

  private RemoteMethod method() {
    return call.request.handler().remote();
  }

  private @Nullable Reply handle(@Nullable Object[] sent) {
    try {
      RemoteMethod method = method();
      @Nullable Object[] arguments =
          method.takesStream()
              ? method.withStream(sent, requireNonNull(call.streams()).input())
              : sent;
      List<Interceptor> interceptors = call.connection.dispatcher.interceptors;
      return deliver(
          interceptors.isEmpty()
              ? call.request.handler().invoke(arguments)
              : intercept(interceptors, arguments));
    } catch (Throwable thrown) {
      return failed(thrown);
    }
  }

  private @Nullable Object intercept(List<Interceptor> interceptors, @Nullable Object[] arguments)
      throws Exception {
    return new Interception(interceptors, method(), arguments, call.metadata()) {
      @Override
      protected @Nullable Object last() throws Throwable {
        return invokeAndWatchForRefusal(arguments);
      }
    }.run();
  }

  private @Nullable Object invokeAndWatchForRefusal(@Nullable Object[] arguments) throws Throwable {
    boolean acceptedBefore = handlerAccepted;
    handlerAccepted = true;
    try {
      Object returned = call.request.handler().invoke(arguments);
      if (returned instanceof CompletionStage<?> future) {
        return future.whenComplete(
            (result, thrown) ->
                handlerAccepted = acceptedBefore || !(unwrap(thrown) instanceof Refusal));
      }
      return returned;
    } catch (Refusal refusal) {
      handlerAccepted = acceptedBefore;
      throw refusal;
    }
  }

  private @Nullable Reply deliver(@Nullable Object returned) {
    return switch (method().style()) {
      case BLOCKING -> succeeded(returned);
      case FUTURE -> {
        CompletionStage<?> future =
            (CompletionStage<?>)
                requireNonNull(returned, "the handler returned null in place of a future");
        var unused =
            future.handle(
                (result, thrown) -> {
                  call.postReply(thrown == null ? succeeded(result) : failed(thrown));
                  return null;
                });
        yield null;
      }
      case STREAM -> {
        Flow.Publisher<?> items =
            (Flow.Publisher<?>)
                requireNonNull(returned, "the handler returned null in place of a stream");
        requireNonNull(call.streams()).output(items, this);
        yield null;
      }
    };
  }

  private Reply succeeded(@Nullable Object result) {
    try {
      return new Reply.Result(call.request.writeResult(result));
    } catch (Throwable e) {
      return new Reply.Failed(unwritable("the result", e));
    }
  }

  Failure unwritable(String what, Throwable e) {
    call.connection.dispatcher.handlerLog.failed(method(), e, /* expected= */ false);
    return Failure.ofCodec("write", what, e, Outcome.EXECUTED);
  }

  Reply failed(Throwable wrapped) {
    RemoteMethod method = method();
    Throwable thrown = method.style() == Style.BLOCKING ? wrapped : requireNonNull(unwrap(wrapped));
    if (thrown instanceof Refusal refusal) {
      ServerStreams streams = call.streams();
      boolean hadEffect = handlerAccepted || (streams != null && streams.hasFlowed());
      return new Reply.Failed(
          new Failure(
              refusal.status(),
              hadEffect ? Outcome.EXECUTED : Outcome.NOT_EXECUTED,
              refusal.reason()));
    }
    boolean expected = call.isCancelled() || method.exceptions().covers(thrown.getClass());
    call.connection.dispatcher.handlerLog.failed(method, thrown, expected);
    return new Reply.Failed(call.request.failureOf(thrown));
  }

  private static @Nullable Throwable unwrap(@Nullable Throwable thrown) {
    return thrown instanceof CompletionException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
  }
}
