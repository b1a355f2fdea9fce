package dev.writ.internal.threads;

import static java.util.Objects.requireNonNull;

import io.netty.channel.SelectStrategy;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.util.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets an event loop poll, as long as {@link YieldPolicy} allows, before it sleeps. Owned by that
 * loop.
 */
final class YieldingSelect implements SelectStrategy {
  private final YieldPolicy yieldPolicy = YieldPolicy.ofWorkers();
  private @Nullable SingleThreadIoEventLoop loop;
  private IntSupplier selectNow = () -> 0;
  private int events;

  SingleThreadIoEventLoop serving(SingleThreadIoEventLoop loop) {
    this.loop = loop;
    return loop;
  }

  @Override
  public int calculateStrategy(IntSupplier selectNow, boolean hasTasks) throws Exception {
    if (hasTasks) {
      return selectNow.get();
    }
    this.selectNow = selectNow;
    return yieldPolicy.await(this, YieldingSelect::hasWork) ? events : SELECT;
  }

  private boolean hasWork() {
    try {
      events = selectNow.get();
    } catch (Exception e) {
      events = SELECT; // The loop's own select meets the same fault, and knows how to recover.
    }
    return events != 0 || requireNonNull(loop).pendingTasks() > 0;
  }
}
