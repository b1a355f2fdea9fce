package dev.writ.internal.threads;

import dev.writ.internal.base.FailureLog;
import dev.writ.internal.base.Recovery;
import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands tasks to an event loop in order and in batches. None is ever dropped: once the loop has
 * stopped they run on the threads that post them, still one at a time, to fail calls and free
 * buffers.
 */
public final class Mailbox implements Executor {
  private static final String TASK_FAILED = "A task failed on the I/O thread";
  private static final String NOT_CLEANED = "Cannot clean up after a task that failed";
  private static final String NOT_WOKEN = "Cannot wake an I/O thread";
  private static final FailureLog failures = new FailureLog(Mailbox.class);

  /** After this many, the loop gets to write, read and serve its other connections. */
  private static final int BATCH = 512;

  /**
   * A task that is its own link in the queue, which saves an object. It is in one queue at a time.
   */
  public abstract static class Task implements Runnable {
    private @Nullable Task next;

    /** Running it has thrown. Ends whatever waits for it, on the event loop. */
    protected void crashed(Throwable thrown) {}
  }

  private final Executor loop;
  private final Consumer<Throwable> whenCrashed;
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final Runnable runBatch = this::runBatch;

  /** What has been posted, newest first. */
  private final AtomicReference<@Nullable Task> posted = new AtomicReference<>();

  /** What has been taken from there, oldest first. Owned by the batch that is scheduled. */
  private @Nullable Task taken;

  public Mailbox(Executor loop) {
    this(loop, thrown -> {});
  }

  /**
   * @param whenCrashed is told, on the loop, of whatever a task throws
   */
  public Mailbox(Executor loop, Consumer<Throwable> whenCrashed) {
    this.loop = loop;
    this.whenCrashed = whenCrashed;
  }

  /**
   * For assertions: whether this thread is the loop's, or may stand in for one that has stopped.
   */
  public static boolean isOwner(EventExecutor loop) {
    return loop.inEventLoop() || loop.isShutdown();
  }

  /** If this throws, the task has not been posted. */
  @Override
  public void execute(Runnable work) {
    addQuietly(work instanceof Task task ? task : taskOf(work));
    schedule();
  }

  private static Task taskOf(Runnable work) {
    return new Task() {
      @Override
      public void run() {
        work.run();
      }
    };
  }

  /** Adds a task without waking the loop. The caller must {@link #schedule} soon. */
  public void addQuietly(Task task) {
    do {
      task.next = posted.get();
    } while (!posted.compareAndSet(task.next, task));
  }

  /** Makes sure that the tasks added so far will run. */
  public void schedule() {
    if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
      wakeLoop();
    }
  }

  private void wakeLoop() {
    try {
      Recovery.execute(loop, runBatch);
    } catch (RejectedExecutionException stopped) {
      runBatch();
    } catch (Error e) {
      scheduled.set(false); // The next task tries again.
      failures.warn(NOT_WOKEN, e);
    }
  }

  private void runBatch() {
    Task task;
    for (int i = 0; i < BATCH && (task = takeOldest()) != null; i++) {
      try {
        task.run();
      } catch (Throwable e) {
        crashed(task, e);
      }
    }
    boolean unfinished = taken != null;
    scheduled.set(false);
    if (unfinished || posted.get() != null) {
      schedule();
    }
  }

  private void crashed(Task task, Throwable thrown) {
    failures.warn(TASK_FAILED, thrown);
    try {
      task.crashed(thrown);
      whenCrashed.accept(thrown);
    } catch (Throwable again) {
      failures.warn(NOT_CLEANED, again);
    }
  }

  private @Nullable Task takeOldest() {
    Task oldest = taken == null && posted.get() != null ? reverse(posted.getAndSet(null)) : taken;
    if (oldest != null) {
      taken = oldest.next;
      oldest.next = null; // A call that lives long must not keep later ones in memory.
    }
    return oldest;
  }

  private static @Nullable Task reverse(@Nullable Task first) {
    Task reversed = null;
    for (Task task = first, rest; task != null; task = rest) {
      rest = task.next;
      task.next = reversed;
      reversed = task;
    }
    return reversed;
  }
}
