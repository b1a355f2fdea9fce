package dev.writ.internal.stream;

import com.google.common.math.LongMath;
import dev.writ.internal.base.FailureLog;
import dev.writ.internal.message.Failure;
import dev.writ.rpc.Streams;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The rules of {@link Flow} that each of our publishers follows. */
public final class Subscriptions {
  private static final FailureLog failures = new FailureLog(Streams.class);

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
    return subscriber -> refuse(subscriber, error);
  }

  static void refuse(Flow.Subscriber<?> subscriber, Throwable error) {
    subscriber.onSubscribe(OVER);
    end(subscriber, error);
  }

  static void refuseSecond(Flow.Subscriber<? super Object> subscriber) {
    failed(
            new IllegalStateException(
                "A call's stream has only one subscriber. Call the method again for another."))
        .subscribe(subscriber);
  }

  static IllegalArgumentException notPositive(long count) {
    return new IllegalArgumentException(
        "A non-positive subscription request is illegal (rule 3.9 of Reactive Streams), but this was for "
            + count);
  }

  static void addDemand(AtomicLong demand, long count) {
    demand.accumulateAndGet(count, LongMath::saturatedAdd);
  }

  /** What the subscriber throws is logged, and thrown on to fail its stream. */
  static <T> void next(Flow.Subscriber<? super T> subscriber, T item) {
    try {
      subscriber.onNext(item);
    } catch (Throwable thrown) {
      failures.warn("A subscriber threw from onNext", thrown);
      throw thrown;
    }
  }

  static void end(Flow.Subscriber<?> subscriber, @Nullable Throwable error) {
    try {
      if (error == null) {
        subscriber.onComplete();
      } else {
        subscriber.onError(error);
      }
    } catch (Throwable thrown) {
      failures.warn(
          error == null ? "A subscriber threw from onComplete" : "A subscriber threw from onError",
          thrown);
    }
  }

  /** A publisher has failed, and nobody is left to be told. */
  static void failedLate(Throwable thrown) {
    if (!Failure.followsFromCancellation(thrown)) {
      failures.warn("A publisher failed after its stream had ended", thrown);
    }
  }
}
