package dev.writ.internal.transport;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands tasks to an event loop in order and in batches. None is ever dropped: once the loop has
 * stopped they run on the threads that post them, still one at a time, to fail calls and free
 * buffers.
 */
public final class Mailbox implements Executor {
  private static final Logger log = LoggerFactory.getLogger(Mailbox.class);

  /** After this many, the loop gets to write, read and serve its other connections. */
  private static final int BATCH = 512;

  private final Executor loop;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private final Runnable runBatch = this::runBatch;

  public Mailbox(Executor loop) {
    this.loop = loop;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    schedule();
  }

  /** Adds a task without waking the loop. The caller must {@link #schedule} soon. */
  public void addQuietly(Runnable task) {
    tasks.add(task);
  }

  /** Makes sure that the tasks added so far will run. */
  public void schedule() {
    if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
      try {
        loop.execute(runBatch);
      } catch (RejectedExecutionException stopped) {
        runBatch();
      }
    }
  }

  private void runBatch() {
    Runnable task;
    for (int i = 0; i < BATCH && (task = tasks.poll()) != null; i++) {
      try {
        task.run();
      } catch (Throwable e) {
        log.warn("A task failed on the I/O thread", e);
      }
    }
    scheduled.set(false);
    if (!tasks.isEmpty()) {
      schedule();
    }
  }
}
