package dev.writ.internal.threads;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.writ.internal.base.FailureLog;
import dev.writ.internal.base.Recovery;
import dev.writ.internal.base.Time;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs quick handlers or callbacks on the thread that read their messages, though they may block. A
 * worker of the pool borrows the baton and turns the loop. After a turn it releases the baton, runs
 * the tasks of that turn, and takes the baton again. If a task takes a tick, the loop's own thread
 * takes over, and gives the other tasks to the pool.
 */
public final class InlineRunner implements Executor {
  private static final String TASK_FAILED = "A task failed";
  private static final FailureLog failures = new FailureLog(InlineRunner.class);

  /** The longest that a task can keep the loop from its sockets. */
  static final long TICK = MILLISECONDS.toNanos(1);

  /** The runner that this thread works for. */
  private static final ThreadLocal<@Nullable InlineRunner> CURRENT = new ThreadLocal<>();

  /** Then the worker goes back to the pool, and leaves the loop to whoever needs it next. */
  private static final long LONGEST_LOAN = MILLISECONDS.toNanos(50);

  /** After this the replies so far are sent, so that the peer has work meanwhile. */
  private static final long LONGEST_BATCH = MICROSECONDS.toNanos(150);

  /** If tasks keep waiting for this long, they go to the pool, where they run side by side. */
  private static final long LONGEST_BACKLOG = 2 * TICK;

  private final BatonLoop loop;
  private final WorkerPool pool;
  private final Consumer<Runnable> whenStuck;
  private final Runnable serve = this::serve;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Runnable> running = new AtomicReference<>();
  private volatile boolean closed;

  /**
   * @param whenStuck is told of a task that has held up the loop for a tick, and may run for long
   */
  public InlineRunner(BatonLoop loop, WorkerPool pool, Consumer<Runnable> whenStuck) {
    this.whenStuck = whenStuck;
    this.loop = loop;
    this.pool = pool;
  }

  /** Whether this thread is a worker that holds a baton now. */
  static boolean isTurning() {
    InlineRunner runner = CURRENT.get();
    return runner != null && runner.loop.inEventLoop();
  }

  /** Runs the task after this turn of the loop, or else in the pool. */
  @Override
  public void execute(Runnable task) {
    assert Mailbox.isOwner(loop);
    if (!isOver() && mayKeepTasks()) {
      tasks.add(task);
    } else {
      pool.execute(task);
    }
  }

  private boolean mayKeepTasks() {
    return CURRENT.get() == this ? loop.isLentTo(this) : !pool.isFull() && loop.lendTo(this);
  }

  /** Sends the worker back to the pool. */
  public void close() {
    closed = true;
    new Mailbox(loop).execute(() -> {}); // Wakes the worker, unless the loop has stopped.
  }

  private boolean isOver() {
    return closed || loop.isShuttingDown();
  }

  void start() {
    pool.execute(serve);
  }

  void loanEnded() {
    passRestToPool();
    Runnable stuck = running.getAndSet(null);
    if (stuck != null) {
      whenStuck.accept(stuck);
    }
  }

  private void passRestToPool() {
    for (Runnable task; (task = tasks.poll()) != null; ) {
      Recovery.execute(pool, task);
    }
  }

  private void serve() {
    try {
      CURRENT.set(this);
      long now = Time.now();
      long until = now + LONGEST_LOAN;
      long backlogSince = Time.NEVER;
      do {
        now = Time.now();
        if (now - backlogSince > LONGEST_BACKLOG) {
          passRestToPool();
        }
        backlogSince = runBatch(now + LONGEST_BATCH) ? Time.NEVER : Math.min(backlogSince, now);
      } while (turnUntilTasks(until));
    } finally {
      loop.baton.callStandby();
      CURRENT.remove();
    }
  }

  /** Returns whether it has run all the tasks. */
  private boolean runBatch(long end) {
    for (Runnable task; (task = tasks.poll()) != null; ) {
      running.setRelease(task);
      try {
        task.run();
      } catch (Throwable e) {
        failures.warn(TASK_FAILED, e);
      }
      running.setRelease(null);
      Thread.interrupted(); // One task's interrupt is not the next one's.
      if (!tasks.isEmpty() && Time.now() > end) {
        return false;
      }
    }
    return true;
  }

  /** Returns false if another thread has the baton, or is to have it. */
  private boolean turnUntilTasks(long until) {
    if (!loop.baton.tryTake()) {
      return false;
    }
    try {
      if (!loop.isLentTo(this)) {
        return false; // The loop's thread took over, so nobody would notice another slow task.
      }
      loop.runTasks();
      if (!tasks.isEmpty()) {
        loop.turnNow(); // Other connections get their turn too.
      }
      while (Time.now() < until && !isOver() && !Thread.interrupted()) {
        if (!tasks.isEmpty()) {
          return true;
        }
        loop.turn(until);
      }
      return false;
    } finally {
      loop.baton.release(TICK);
    }
  }
}
