package dev.writ.micrometer;

import java.lang.ref.Cleaner;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;

/** A streamed result that tells its call how it ended. Thread-safe. */
final class ObservedStream implements Flow.Publisher<Object> {
  static final Cleaner DROPPED = Cleaner.create();

  private final Flow.Publisher<?> items;
  private final ObservedCall call;
  private final AtomicBoolean claimed;
  private final Cleaner.Cleanable ifDropped;

  ObservedStream(Flow.Publisher<?> items, ObservedCall call) {
    AtomicBoolean claimed = new AtomicBoolean();
    this.items = items;
    this.call = call;
    this.claimed = claimed;
    // A stream that nobody subscribes to would count as active for ever.
    this.ifDropped =
        DROPPED.register(
            this,
            () -> {
              if (!claimed.get()) {
                call.cancelled();
              }
            });
  }

  @Override
  public void subscribe(Flow.Subscriber<? super Object> subscriber) {
    if (claimed.getAndSet(true)) {
      // The stream refuses a second subscriber, and the call goes on for the first.
      items.subscribe(subscriber);
      return;
    }
    ifDropped.clean();
    try {
      call.inScope(() -> items.subscribe(new Watcher(subscriber, call)));
    } catch (RuntimeException | Error e) {
      call.end(e);
      throw e;
    }
  }

  private record Watcher(Flow.Subscriber<? super Object> subscriber, ObservedCall call)
      implements Flow.Subscriber<Object> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscriber.onSubscribe(
          new Flow.Subscription() {
            @Override
            public void request(long count) {
              subscription.request(count);
            }

            @Override
            public void cancel() {
              subscription.cancel();
              call.cancelled();
            }
          });
    }

    @Override
    public void onNext(Object item) {
      try {
        subscriber.onNext(item);
      } catch (RuntimeException | Error e) {
        call.end(e);
        throw e;
      }
    }

    @Override
    public void onError(Throwable thrown) {
      call.end(thrown);
      subscriber.onError(thrown);
    }

    @Override
    public void onComplete() {
      call.end(null);
      subscriber.onComplete();
    }
  }
}
