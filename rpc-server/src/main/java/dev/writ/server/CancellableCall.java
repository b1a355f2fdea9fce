package dev.writ.server;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.call.ActiveCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The part of a call's context that tells its handler of a cancellation. Guarded by its own
 * monitor.
 */
abstract class CancellableCall extends ActiveCall {
  private volatile boolean cancelled;
  private @Nullable List<Runnable> actions;

  @Override
  public final boolean isCancelled() {
    return cancelled;
  }

  @Override
  public final void onCancel(Runnable action) {
    requireNonNull(action, "action");
    synchronized (this) {
      if (!cancelled) {
        if (actions == null) {
          actions = new ArrayList<>();
        }
        actions.add(action);
        return;
      }
    }
    action.run();
  }

  /**
   * The actions may block, so they run on the executor. They run as the caller but outside the
   * call, whose deadline would fail the calls that they make.
   */
  final synchronized void tellHandler(Executor executor) {
    cancelled = true;
    if (actions != null) {
      actions.forEach(action -> executor.execute(() -> runAsCaller(action)));
      actions = null;
    }
  }
}
