package dev.writ.server;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.stream.SerialSubscription;
import dev.writ.internal.threads.Threads;
import dev.writ.rpc.Health;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@link Health}. A watch takes no thread and queues nothing: it gets the latest state.
 * Thread-safe.
 */
final class HealthHandler implements Health {
  /** How long a watcher that asks for no item may delay the drain. */
  private static final Duration GRACE = Duration.ofMillis(500);

  private final AtomicBoolean graceBegun = new AtomicBoolean();
  private final CountDownLatch allTold = new CountDownLatch(1);
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private volatile boolean wanted = true;
  private volatile boolean closing;
  private volatile boolean graceEnded;

  void setServing(boolean serving) {
    wanted = serving;
    watches.forEach(Watch::changed);
  }

  void close() {
    closing = true;
    watches.forEach(Watch::changed);
  }

  /** Signals the watches once more, after a while, unless all have left by then. */
  private void beginGrace() {
    if (!graceBegun.getAndSet(true)) {
      Threads.start(
          "writ-health-grace",
          /* daemon= */ true,
          () -> {
            var unused = Uninterruptibles.awaitUninterruptibly(allTold, GRACE);
            graceEnded = true;
            watches.forEach(Watch::changed);
          });
    }
  }

  @Override
  public State check() {
    return wanted && !closing ? State.SERVING : State.NOT_SERVING;
  }

  @Override
  public Flow.Publisher<State> watch() {
    return subscriber -> {
      Watch watch = new Watch(subscriber);
      watches.add(watch);
      subscriber.onSubscribe(watch);
      watch.begin();
    };
  }

  private final class Watch extends SerialSubscription<State> {
    private @Nullable State sent;

    Watch(Flow.Subscriber<? super State> subscriber) {
      super(subscriber, Runnable::run);
    }

    void changed() {
      signal();
    }

    @Override
    protected void deliver() {
      boolean last = closing;
      State state = check();
      if (state != sent && hasDemand()) {
        sent = state;
        emit(state);
      }
      if (last && (state == sent || graceEnded)) {
        finish(null);
      } else if (last && !isOver()) {
        beginGrace();
      }
    }

    @Override
    protected void onEnded() {
      watches.remove(this);
      if (closing && watches.isEmpty()) {
        allTold.countDown();
      }
    }
  }
}
