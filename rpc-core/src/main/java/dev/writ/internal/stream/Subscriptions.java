package dev.writ.internal.stream;

import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The rules of {@link Flow} that each of our publishers follows. */
public final class Subscriptions {
  private static final Flow.Subscription OVER =
      new Flow.Subscription() {
        @Override
        public void request(long count) {}

        @Override
        public void cancel() {}
      };

  private Subscriptions() {}

  /** A publisher that only fails. */
  public static Flow.Publisher<Object> failed(Throwable error) {
    return subscriber -> {
      subscriber.onSubscribe(OVER);
      subscriber.onError(error);
    };
  }

  static void refuseSecond(Flow.Subscriber<? super Object> subscriber) {
    failed(
            new IllegalStateException(
                "A call's stream has only one subscriber. Call the method again for another."))
        .subscribe(subscriber);
  }

  static IllegalArgumentException notPositive(long count) {
    return new IllegalArgumentException(
        "A subscriber must request a positive number, but asked for " + count);
  }

  public static void addDemand(AtomicLong demand, long count) {
    demand.accumulateAndGet(count, (a, b) -> a + b < 0 ? Long.MAX_VALUE : a + b);
  }

  static void end(Flow.Subscriber<?> subscriber, @Nullable Throwable error) {
    if (error == null) {
      subscriber.onComplete();
    } else {
      subscriber.onError(error);
    }
  }
}
