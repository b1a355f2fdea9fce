package dev.writ.client;

import dev.writ.internal.base.Recovery;
import dev.writ.internal.hadoop.CallerContexts;
import dev.writ.internal.hadoop.HadoopRuntime;
import dev.writ.internal.threads.BatonLoop;
import dev.writ.internal.threads.InlineRunner;
import dev.writ.internal.threads.Pace;
import dev.writ.internal.threads.WorkerPool;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A client's threads for all that may block: users' callbacks and streams, resolvers, and looking
 * up hosts. A Hadoop {@code CallerContext} that one task sets ends with that task, since the next
 * may work for another caller. Thread-safe.
 */
final class CallbackPool implements Executor {
  private final WorkerPool pool =
      new WorkerPool("writ-client-callback", WorkerPool.AS_MANY_AS_BLOCK);

  /** One for each Hadoop that the client's protocols can see, so usually none or one. */
  private final Set<CallerContexts> contexts = new CopyOnWriteArraySet<>();

  private final Map<BatonLoop, InlineRunner> runners = new ConcurrentHashMap<>();
  private final Pace pace = new Pace();

  void clearContextsOf(@Nullable HadoopRuntime hadoop) {
    if (hadoop != null) {
      contexts.add(hadoop.callerContexts());
    }
  }

  @Override
  public void execute(Runnable task) {
    execute(pool, task);
  }

  /** Completes a future on the thread that read its reply, while such tasks are quick. */
  void complete(BatonLoop loop, Runnable completion, int bytes) {
    execute(pace.isQuick(bytes) ? runnerOf(loop) : pool, completion);
  }

  private InlineRunner runnerOf(BatonLoop loop) {
    return runners.computeIfAbsent(
        loop, key -> new InlineRunner(key, pool, stuck -> pace.gotStuck()));
  }

  void completed(long nanos, int bytes) {
    pace.ran(nanos, bytes);
  }

  private void execute(Executor threads, Runnable task) {
    Recovery.execute(threads, contexts.isEmpty() ? task : () -> runAndClear(task));
  }

  private void runAndClear(Runnable task) {
    try {
      task.run();
    } finally {
      contexts.forEach(CallerContexts::clear);
    }
  }

  void close() {
    runners.values().forEach(InlineRunner::close);
    pool.close();
  }
}
