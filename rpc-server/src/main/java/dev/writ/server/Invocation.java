package dev.writ.server;

import static dev.writ.internal.base.Causes.unwrap;
import static java.util.Objects.requireNonNull;

import dev.writ.internal.base.Refusal;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.protocol.Signature.Style;
import dev.writ.internal.stream.ChunkInputStream;
import dev.writ.rpc.Outcome;
import dev.writ.server.ReplyClaim.Wait;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' code for one call: decoding, interceptors, the handler and encoding. It never throws.
 */
sealed class Invocation extends ReplyEncoder permits InterceptedInvocation {
  /** Null if a future or a stream will post it. */
  private @Nullable Reply reply;

  Invocation(ServerCall call) {
    super(call);
  }

  static Invocation of(ServerCall call) {
    return call.connection.runtime.interceptors.isEmpty()
        ? new Invocation(call)
        : new InterceptedInvocation(call);
  }

  /** Serves the call on this thread, and releases the message. */
  void perform(Payload message) {
    @Nullable Object[] arguments;
    try {
      arguments = call.request.readArguments(message);
    } catch (Throwable e) {
      if (e instanceof Error) {
        call.connection.runtime.handlerLog.codecFailed(call.method(), e);
      }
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

  final boolean hasReply() {
    return reply != null;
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
      return deliver(invoke(method.takesStream() ? method.withStream(sent, stream()) : sent));
    } catch (Throwable thrown) {
      return failed(thrown);
    }
  }

  private Object stream() {
    Flow.Publisher<?> items = requireNonNull(call.streams()).input();
    return method().takesInputStream() ? new ChunkInputStream(items) : items;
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
      case BLOCKING -> succeeded(returned, onHandlerThread());
      case FUTURE ->
          deliverWhenDone(
              (CompletionStage<?>)
                  requireNonNull(returned, "the handler returned null in place of a future"));
      case STREAM -> {
        deliverStream(requireNonNull(returned, "the handler returned null in place of a stream"));
        yield null;
      }
    };
  }

  private void deliverStream(Object returned) {
    ServerStreams streams = requireNonNull(call.streams());
    if (method().returnsInputStream()) {
      new InputStreamResult(returned, call.connection.runtime)
          .whenReady(chunks -> streams.output(chunks, this));
    } else {
      streams.output((Flow.Publisher<?>) returned, this);
    }
  }

  private @Nullable Reply deliverWhenDone(CompletionStage<?> stage) {
    // A subclass, such as the JDK's minimal stage, may refuse to say whether it is done.
    if (stage.getClass() == CompletableFuture.class) {
      CompletableFuture<?> future = (CompletableFuture<?>) stage;
      // A failure is not joined, which might put another exception in its place.
      if (future.isDone() && !future.isCompletedExceptionally()) {
        return succeeded(future.join(), onHandlerThread());
      }
    }
    var unused =
        stage.handle(
            (result, thrown) -> {
              completed(result, thrown);
              return null;
            });
    return null;
  }

  private Wait onHandlerThread() {
    return call.connection.runtime.handlers.isElastic()
        ? Wait.UNTIL_CALL_ENDS
        : Wait.WHILE_CLIENT_READS;
  }

  /** The thread that completes a future must not be blocked, and may change the result next. */
  private void completed(@Nullable Object result, @Nullable Throwable thrown) {
    try {
      call.postReply(thrown != null ? failed(thrown) : succeeded(result, Wait.NEVER));
    } catch (Throwable e) {
      call.postReply(call.crashed(e));
    }
  }

  private Reply succeeded(@Nullable Object result, Wait wait) {
    Reply made;
    try {
      made = new Reply.Result(encodeWithRoom(result, wait));
    } catch (Throwable thrown) {
      try {
        return made(new Reply.Failed(unwritable("the result", thrown)), thrown);
      } catch (Throwable e) {
        return call.crashed(e);
      }
    }
    return made(made, null);
  }

  final Reply failed(Throwable wrapped) {
    try {
      Throwable thrown =
          method().style() == Style.BLOCKING ? wrapped : requireNonNull(unwrap(wrapped));
      return made(new Reply.Failed(failureOf(thrown)), thrown);
    } catch (Throwable e) {
      return call.crashed(e);
    }
  }

  private Failure failureOf(Throwable thrown) {
    if (thrown instanceof Refusal refusal) {
      Outcome outcome = hasHadEffect() ? Outcome.EXECUTED : Outcome.NOT_EXECUTED;
      return new Failure(refusal.status(), outcome, refusal.reason());
    }
    call.connection.runtime.handlerLog.handlerFailed(method(), thrown, call.isCancelled());
    return call.request.failureOf(thrown);
  }

  /** Passes on the reply that the caller will get. */
  Reply made(Reply reply, @Nullable Throwable thrown) {
    return reply;
  }
}
