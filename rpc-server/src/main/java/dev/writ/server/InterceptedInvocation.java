package dev.writ.server;

import static dev.writ.internal.base.Causes.unwrap;

import dev.writ.internal.base.Refusal;
import dev.writ.internal.call.Interception;
import dev.writ.rpc.Status;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** An invocation that goes through interceptors, any of which may refuse the call. */
final class InterceptedInvocation extends Invocation {
  /** Whether the handler ran without refusing. An interceptor's later refusal is then EXECUTED. */
  private volatile boolean handlerAccepted;

  InterceptedInvocation(ServerCall call) {
    super(call);
  }

  @Override
  @Nullable Object invoke(@Nullable Object[] arguments) throws Exception {
    return new Interception(
        call.connection.runtime.interceptors, method(), arguments, call.metadata()) {
      @Override
      protected @Nullable Object last() throws Throwable {
        return invokeAndWatchForRefusal(arguments);
      }
    }.run();
  }

  /** An interceptor that fails the call after the handler has returned drops the result. */
  private void closeIfCallFails(InputStreamResult result) {
    call.whenEnded(
        (failure, thrown) -> {
          if (failure != null && !super.hasHadEffect()) {
            result.discard();
          }
        });
  }

  private @Nullable Object invokeAndWatchForRefusal(@Nullable Object[] arguments) throws Throwable {
    boolean acceptedBefore = handlerAccepted;
    handlerAccepted = true;
    try {
      Object returned = super.invoke(arguments);
      if (returned != null && method().returnsInputStream()) {
        closeIfCallFails(new InputStreamResult(returned, call.connection.runtime));
      }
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

  @Override
  Reply made(Reply reply, @Nullable Throwable thrown) {
    Status failure = reply instanceof Reply.Failed failed ? failed.failure().status() : null;
    call.tellEnd(failure, thrown, Runnable::run);
    return reply;
  }

  @Override
  boolean hasHadEffect() {
    return handlerAccepted || super.hasHadEffect();
  }
}
