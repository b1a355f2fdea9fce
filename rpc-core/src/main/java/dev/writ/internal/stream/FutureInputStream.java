package dev.writ.internal.stream;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the first chunk of a stream without holding a thread, and then completes a future with
 * a {@link ChunkInputStream}, to which it passes all later signals. Thread-safe.
 */
public final class FutureInputStream implements Flow.Subscriber<Object> {
  private final Executor executor;
  private final CompletableFuture<Flow.Subscription> subscribed = new CompletableFuture<>();

  /** Null once the first signal has come, so that a reader that is dropped can be collected. */
  private volatile @Nullable CompletableFuture<InputStream> future;

  private volatile Flow.@Nullable Subscriber<? super Object> reader;

  private FutureInputStream(CompletableFuture<InputStream> future, Executor executor) {
    this.future = future;
    this.executor = executor;
  }

  /** Completing the future in any other way cancels the stream. */
  public static CompletableFuture<InputStream> open(Flow.Publisher<?> chunks, Executor executor) {
    CompletableFuture<InputStream> future = new CompletableFuture<>();
    FutureInputStream waiter = new FutureInputStream(future, executor);
    chunks.subscribe(waiter);
    var unused = future.whenComplete((stream, thrown) -> waiter.cancelIfWaiting());
    return future;
  }

  private void cancelIfWaiting() {
    if (future != null) {
      subscribed.join().cancel();
    }
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    subscribed.complete(subscription);
    subscription.request(1);
  }

  @Override
  public void onNext(Object chunk) {
    if (reader == null) {
      handOver((byte[]) chunk);
    } else {
      reader.onNext(chunk);
    }
  }

  @Override
  public void onComplete() {
    if (reader == null) {
      handOver(new byte[0]);
    }
    requireNonNull(reader).onComplete();
  }

  @Override
  public void onError(Throwable thrown) {
    if (reader == null) {
      takeFuture().completeExceptionally(thrown);
    } else {
      reader.onError(thrown);
    }
  }

  private void handOver(byte[] first) {
    Flow.Publisher<Object> rest =
        subscriber -> {
          reader = subscriber;
          subscriber.onSubscribe(subscribed.join());
        };
    ChunkInputStream stream = new ChunkInputStream(first, rest);
    CompletableFuture<InputStream> waiting = takeFuture();
    // What is chained to the future may read, and this thread has the next chunks to deliver.
    executor.execute(
        () -> {
          if (!waiting.complete(stream)) {
            stream.close();
          }
        });
  }

  private CompletableFuture<InputStream> takeFuture() {
    CompletableFuture<InputStream> waiting = requireNonNull(future);
    future = null;
    return waiting;
  }
}
