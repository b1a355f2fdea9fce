package dev.writ.internal.stream;

import dev.writ.internal.base.Recovery;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A subscription that holds a thread of its executor only while it has something to deliver. */
public abstract class SerialSubscription<T> extends DrainLoop implements Flow.Subscription {
  /** Null once the stream has ended or been cancelled. */
  private final AtomicReference<Flow.@Nullable Subscriber<? super T>> subscriber;

  private final AtomicLong demand = new AtomicLong();
  private final Runnable drain = this::drain;

  /** Dropped with the subscriber, which it may refer to. */
  private volatile @Nullable Executor executor;

  private volatile @Nullable Throwable misuse;

  protected SerialSubscription(Flow.Subscriber<? super T> subscriber, Executor executor) {
    this.subscriber = new AtomicReference<>(subscriber);
    this.executor = executor;
    requestStep(); // Left for begin to run, so that nothing is delivered during onSubscribe.
  }

  /** Emits what is there and wanted, or finishes. Whatever it throws fails the stream. */
  protected abstract void deliver();

  /** Called once, on any thread, when the stream ends or is cancelled. */
  protected abstract void onEnded();

  /** Starts delivering, once onSubscribe has returned. */
  public final void begin() {
    Executor current = executor;
    if (current != null) {
      Recovery.execute(current, drain);
    }
  }

  /** There may be something to deliver. Any thread may call this. */
  protected final void signal() {
    if (requestStep()) {
      begin();
    }
  }

  @Override
  public final void request(long count) {
    if (count <= 0) {
      misuse = Subscriptions.notPositive(count);
    } else {
      Subscriptions.addDemand(demand, count);
    }
    signal();
  }

  @Override
  public final void cancel() {
    if (subscriber.getAndSet(null) != null) {
      release();
    }
  }

  private void release() {
    executor = null;
    onEnded();
  }

  @Override
  final void step() {
    try {
      deliver();
      if (misuse != null) {
        finish(misuse);
      }
    } catch (Throwable thrown) {
      finish(thrown);
    }
  }

  protected final boolean isOver() {
    return subscriber.get() == null || misuse != null;
  }

  protected final boolean hasDemand() {
    return demand.get() > 0;
  }

  protected final void emit(T item) {
    Flow.Subscriber<? super T> current = subscriber.get();
    if (current != null) {
      demand.decrementAndGet();
      Subscriptions.next(current, item);
    }
  }

  protected final void finish(@Nullable Throwable error) {
    Flow.Subscriber<? super T> last = subscriber.getAndSet(null);
    if (last != null) {
      try {
        release();
      } finally {
        Subscriptions.end(last, error);
      }
    }
  }
}
