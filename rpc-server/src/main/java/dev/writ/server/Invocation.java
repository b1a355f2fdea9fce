package dev.writ.server;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.call.Failure;
import dev.writ.internal.call.Refusal;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.protocol.Signature.Style;
import dev.writ.internal.transport.Mailbox;
import dev.writ.internal.transport.Payload;
import dev.writ.rpc.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' code for one call: decoding, interceptors, the handler and encoding. It never throws.
 */
sealed class Invocation extends Mailbox.Letter permits InterceptedInvocation {
  final ServerCall call;

  /** Null if a future or a stream will post it. */
  private @Nullable Reply reply;

  Invocation(ServerCall call) {
    this.call = call;
  }

  static Invocation of(ServerCall call) {
    return call.connection.dispatcher.interceptors.isEmpty()
        ? new Invocation(call)
        : new InterceptedInvocation(call);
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
    if (call.request.method().hadoop() == null) {
      reply = handle(arguments); // Spares the lambda below.
      return;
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

  final RemoteMethod method() {
    return call.request.handler().remote();
  }

  private @Nullable Reply handle(@Nullable Object[] sent) {
    try {
      RemoteMethod method = method();
      @Nullable Object[] arguments =
          method.takesStream()
              ? method.withStream(sent, requireNonNull(call.streams()).input())
              : sent;
      return deliver(invoke(arguments));
    } catch (Throwable thrown) {
      return failed(thrown);
    }
  }

  @Nullable Object invoke(@Nullable Object[] arguments) throws Throwable {
    return call.request.handler().invoke(arguments);
  }

  /** Whether it is too late for a refusal to mean that nothing ran. */
  boolean hasHadEffect() {
    ServerStreams streams = call.streams();
    return streams != null && streams.hasFlowed();
  }

  private @Nullable Reply deliver(@Nullable Object returned) {
    return switch (method().style()) {
      case BLOCKING -> succeeded(returned);
      case FUTURE ->
          deliverWhenDone(
              (CompletionStage<?>)
                  requireNonNull(returned, "the handler returned null in place of a future"));
      case STREAM -> {
        Flow.Publisher<?> items =
            (Flow.Publisher<?>)
                requireNonNull(returned, "the handler returned null in place of a stream");
        requireNonNull(call.streams()).output(items, this);
        yield null;
      }
    };
  }

  private @Nullable Reply deliverWhenDone(CompletionStage<?> stage) {
    // A subclass, such as the JDK's minimal stage, may refuse to say whether it is done.
    if (stage.getClass() == CompletableFuture.class) {
      CompletableFuture<?> future = (CompletableFuture<?>) stage;
      // A failure is not joined, which might put another exception in its place.
      if (future.isDone() && !future.isCompletedExceptionally()) {
        return succeeded(future.join());
      }
    }
    var unused =
        stage.handle(
            (result, thrown) -> {
              call.postReply(thrown == null ? succeeded(result) : failed(thrown));
              return null;
            });
    return null;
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
      return new Reply.Failed(
          new Failure(
              refusal.status(),
              hasHadEffect() ? Outcome.EXECUTED : Outcome.NOT_EXECUTED,
              refusal.reason()));
    }
    boolean expected = call.isCancelled() || method.exceptions().covers(thrown.getClass());
    call.connection.dispatcher.handlerLog.failed(method, thrown, expected);
    return new Reply.Failed(call.request.failureOf(thrown));
  }

  static @Nullable Throwable unwrap(@Nullable Throwable thrown) {
    return thrown instanceof CompletionException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
  }
}
