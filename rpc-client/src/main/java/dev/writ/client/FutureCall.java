package dev.writ.client;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.rpc.Status;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call that completes a future, on a thread where whatever is chained to it may block. */
final class FutureCall extends UnaryCall {
  private static final int CALL_BYTES = 1024;
  private static final String GIVEN_UP = "the future was completed by its user";

  private final CallFuture future = new CallFuture();
  private long weight;

  /** Made beforehand, so that ending the call needs as little memory as it can. */
  private final Runnable completion = this::complete;

  /** Set by the user's thread, which is about to complete the future itself. */
  private volatile boolean abandoned;

  FutureCall(TargetRouter router, RemoteMethod method) {
    super(router, method);
  }

  @Override
  CompletableFuture<?> start() {
    // A caller that never waits can outrun the event loop, which applies the exact limits.
    weight = (long) CALL_BYTES + arguments().size();
    long most = router.runtime.argumentBytes.limit() + router.runtime.calls.limit() * CALL_BYTES;
    if (router.futureBytes.addAndGet(weight) > most) {
      router.futureBytes.addAndGet(-weight);
      arguments().release();
      throw Failure.refused(
              Status.OVERLOADED, "the client's open calls are over maxCalls and maxBufferedBytes")
          .toException(where());
    }
    router.post(this);
    return future;
  }

  /** If no thread can be had, the future fails on the event loop, which is better than never. */
  @Override
  void ended() {
    try {
      router.runtime.callbacks.complete(loop(), completion, resultBytes());
    } catch (Throwable e) {
      dropResult(e);
      complete();
    }
  }

  private void complete() {
    router.futureBytes.addAndGet(-weight);
    int bytes = resultBytes();
    long start = router.now();
    try {
      future.succeed(takeResult());
    } catch (Throwable e) {
      future.fail(e);
    }
    router.runtime.callbacks.completed(router.now() - start, bytes);
  }

  /**
   * Cancels the call when the user completes the future in any way. It cancels first, because
   * completing runs whatever is chained to the future, which may block.
   */
  private final class CallFuture extends CompletableFuture<@Nullable Object> {
    void succeed(@Nullable Object result) {
      super.complete(result);
    }

    void fail(Throwable failure) {
      if (!abandoned) {
        super.completeExceptionally(failure);
      }
    }

    private void abandon() {
      if (!isDone()) {
        abandoned = true;
        FutureCall.this.cancel(GIVEN_UP);
      }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      abandon();
      return super.cancel(mayInterruptIfRunning);
    }

    @Override
    public boolean complete(@Nullable Object value) {
      abandon();
      return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
      requireNonNull(failure);
      abandon();
      return super.completeExceptionally(failure);
    }

    @Override
    public void obtrudeValue(@Nullable Object value) {
      abandon();
      super.obtrudeValue(value);
    }

    @Override
    public void obtrudeException(Throwable failure) {
      requireNonNull(failure);
      abandon();
      super.obtrudeException(failure);
    }

    /** The JDK completes it without going through any of the methods above. */
    @Override
    public CompletableFuture<@Nullable Object> completeAsync(
        Supplier<? extends @Nullable Object> supplier, Executor executor) {
      var unused = whenComplete((value, failure) -> FutureCall.this.cancel(GIVEN_UP));
      return super.completeAsync(supplier, executor);
    }
  }
}
