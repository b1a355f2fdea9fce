package dev.writ.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.call.ActiveCall;
import java.util.Collection;
import java.util.Iterator;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Publishes elements on the thread that requests them, so that a resting stream holds none. */
public final class IterablePublisher<T> implements Flow.Publisher<T> {
  private final Iterable<? extends T> items;
  private final Executor inContext;
  private final Flow.Publisher<T> onOwnThread;

  /** The elements are taken with the call that is current here, if there is one. */
  public IterablePublisher(Iterable<? extends T> items) {
    ActiveCall call = ActiveCall.onThisThread();
    this.items = items;
    this.inContext =
        task -> {
          if (call == null || call == ActiveCall.onThisThread()) {
            task.run();
          } else {
            call.wrap(Runnable::run).execute(task);
          }
        };
    this.onOwnThread =
        ProducerThread.publisher(
            emitter -> {
              for (T item : items) {
                emitter.emit(item);
              }
            });
  }

  @Override
  public void subscribe(Flow.Subscriber<? super T> subscriber) {
    // Another kind of iterable may block, and only our own subscriber is known not to mind.
    if (items instanceof Collection || subscriber instanceof StreamSender) {
      Iteration iteration = new Iteration(requireNonNull(subscriber));
      subscriber.onSubscribe(iteration);
      iteration.begin();
    } else {
      onOwnThread.subscribe(subscriber);
    }
  }

  private final class Iteration extends SerialSubscription<T> {
    private @Nullable Iterator<? extends T> rest;

    Iteration(Flow.Subscriber<? super T> subscriber) {
      super(subscriber, inContext);
    }

    @Override
    protected void deliver() {
      if (rest == null) {
        rest = items.iterator();
      }
      while (!isOver()) {
        if (!rest.hasNext()) {
          finish(null);
        } else if (hasDemand()) {
          emit(requireNonNull(rest.next(), "a stream cannot hold null"));
        } else {
          return;
        }
      }
    }

    @Override
    protected void onEnded() {}
  }
}
