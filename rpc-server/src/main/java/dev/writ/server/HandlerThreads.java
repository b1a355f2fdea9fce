package dev.writ.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.base.FailureLog;
import dev.writ.internal.threads.BatonLoop;
import dev.writ.internal.threads.InlineRunner;
import dev.writ.internal.threads.WorkerPool;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Where a server's handlers run, and how many of them at once. Unless the user has fixed that, a
 * stuck handler's thread is replaced. A watchdog finds such threads, and runs only while there are
 * many, so that calls pay nothing for it. Thread-safe; only the watchdog changes the limits.
 */
final class HandlerThreads implements Executor {
  private static final String NOT_CHECKED = "Cannot look for stuck handlers; trying again";
  private static final FailureLog failures = new FailureLog(RpcServer.class);

  private static final int DEFAULT = 256;
  private static final int MOST = 4096;
  private static final int WATCHED_FROM = DEFAULT / 2;
  private static final long TICK_MILLIS = 250;

  /** One connection's stuck calls may not take these threads, so that other clients are served. */
  private static final int KEPT_FOR_OTHERS = 64;

  /** The limit falls slowly, or handlers that call their own server would be stuck again. */
  private static final int TICKS_TO_FALL = 64;

  /** Enough to keep a few handlers busy while their replies go round through the event loop. */
  private static final int FEWEST_PER_CONNECTION = 8;

  private final boolean elastic;
  private final WorkerPool pool;
  private final Executor executor;
  private final WorkerPool watchdog = new WorkerPool("writ-server-watchdog", 1);
  private final AtomicBoolean watching = new AtomicBoolean();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Set<Runnable> backlogs = ConcurrentHashMap.newKeySet();
  private final Map<EventLoop, InlineRunner> runners = new ConcurrentHashMap<>();
  private volatile int limit;
  private volatile int perConnection;

  HandlerThreads(@Nullable Integer threads, @Nullable Executor given) {
    elastic = threads == null && given == null;
    limit = threads != null ? threads : DEFAULT;
    pool = new WorkerPool("writ-handler", limit, this::grown);
    executor = given != null ? given : pool;
    boolean sizeUnknown = given != null && threads == null;
    perConnection = sizeUnknown ? Integer.MAX_VALUE : Math.max(limit, FEWEST_PER_CONNECTION);
  }

  @Override
  public void execute(Runnable call) {
    executor.execute(call);
  }

  /** Where a loop's quick calls run. A user's executor or count of threads is for all calls. */
  Executor forQuickCalls(EventLoop loop) {
    return elastic ? runners.computeIfAbsent(loop, this::newRunner) : executor;
  }

  private InlineRunner newRunner(EventLoop loop) {
    return new InlineRunner((BatonLoop) loop, pool, call -> ((ServerCall) call).pace().gotStuck());
  }

  /** Whether a thread that waits long is replaced. */
  boolean isElastic() {
    return elastic;
  }

  int limit() {
    return limit;
  }

  /** How many of one connection's calls may be with the executor; the rest wait their turn. */
  int perConnection() {
    return perConnection;
  }

  /** Until it is removed, runs a quick action whenever {@link #perConnection} may have risen. */
  void addBacklog(Runnable action) {
    backlogs.add(action);
  }

  void removeBacklog(Runnable action) {
    backlogs.remove(action);
  }

  private void grown(int size) {
    if (elastic && size >= WATCHED_FROM && watching.compareAndSet(false, true)) {
      watchdog.execute(this::watch);
    }
  }

  private void watch() {
    try {
      StuckTasks stuck = new StuckTasks();
      while ((pool.size() >= WATCHED_FROM || limit > DEFAULT)
          && !Uninterruptibles.awaitUninterruptibly(closed, TICK_MILLIS, MILLISECONDS)) {
        try {
          replace(stuck.count(pool.running()));
        } catch (Throwable e) {
          failures.warn(NOT_CHECKED, e);
        }
      }
    } finally {
      watching.set(false);
    }
  }

  private void replace(int stuck) {
    int fallen = limit - 1 - (limit - DEFAULT) / TICKS_TO_FALL;
    limit = Math.min(MOST, Math.max(DEFAULT + stuck, fallen));
    perConnection = Math.min(MOST / 2, Math.max(DEFAULT, limit - KEPT_FOR_OTHERS));
    pool.setMaxThreads(limit);
    if (perConnection > DEFAULT) {
      backlogs.forEach(Runnable::run);
    }
  }

  void close(boolean interrupt) {
    closed.countDown();
    watchdog.close();
    runners.values().forEach(InlineRunner::close);
    if (interrupt) {
      pool.interruptTasks();
    }
    pool.close();
  }
}
