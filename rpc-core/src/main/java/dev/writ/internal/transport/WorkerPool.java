package dev.writ.internal.transport;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.call.Time;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs tasks that may block, waking as few threads as it can. One rule does it: while tasks are
 * queued and there is capacity, some worker is searching, that is, awake and not in a task. So a
 * batch of quick tasks costs one wake-up or none, and a task that blocks delays no other.
 *
 * <p>Callers bound the queue. The pool's monitor guards {@code parked} and {@code size}.
 */
public final class WorkerPool implements Executor {
  /** A size for tasks that may wait for each other, so that none may be left in the queue. */
  public static final int AS_MANY_AS_BLOCK = 4096;

  private static final Logger log = LoggerFactory.getLogger(WorkerPool.class);
  private static final long KEEP_ALIVE = SECONDS.toNanos(60);

  /** Two, so that when one takes a task the other keeps the rule without a wake-up. */
  private static final int MOST_YIELDING = 2;

  private final int maxThreads;
  private final Threads threads;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger searching = new AtomicInteger();
  private final Patience patience = Patience.ofServants();
  private final Deque<Worker> parked = new ArrayDeque<>();
  private int size;
  private volatile boolean closed;

  public WorkerPool(String name, int maxThreads) {
    this.maxThreads = maxThreads;
    this.threads = new Threads(name, /* daemon= */ true, /* forIo= */ false);
  }

  /** Runs the task even after {@link #close}, since some caller may be waiting for it. */
  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    ensureSearcher();
  }

  /** Ends each thread once the queue is empty, and waits a moment for that. */
  public void close() {
    closed = true;
    synchronized (this) {
      parked.forEach(worker -> LockSupport.unpark(worker.thread));
    }
    threads.joinOthers(Time.now() + SECONDS.toNanos(1));
  }

  public void interruptTasks() {
    threads.interruptOthers();
  }

  private void ensureSearcher() {
    if (searching.get() == 0) {
      addSearcher();
    }
  }

  private void addSearcher() {
    Worker worker;
    boolean isNew;
    synchronized (this) {
      isNew = parked.isEmpty();
      if (searching.get() > 0 || (isNew && size == maxThreads)) {
        return;
      }
      worker = isNew ? new Worker() : parked.pop();
      size += isNew ? 1 : 0;
      searching.incrementAndGet();
      worker.woken = true;
    }
    if (isNew) {
      start(worker);
    } else {
      LockSupport.unpark(worker.thread);
    }
  }

  private void start(Worker worker) {
    try {
      worker.thread.start();
    } catch (OutOfMemoryError e) {
      synchronized (this) {
        size--;
        searching.decrementAndGet();
      }
      log.warn("Cannot start {}; its tasks wait for another thread", worker.thread.getName(), e);
    }
  }

  /** Starts out searching, and is so whenever it is neither in a task nor parked. */
  private final class Worker implements Runnable {
    final Thread thread = threads.newThread(this);
    volatile boolean woken;

    @Override
    public void run() {
      do {
        Runnable task = tasks.poll();
        if (task != null) {
          work(task);
        }
      } while (awaitTask());
    }

    private void work(Runnable first) {
      searching.decrementAndGet();
      for (Runnable task = first; task != null; task = tasks.poll()) {
        try {
          if (searching.get() == 0 && !tasks.isEmpty()) {
            addSearcher();
          }
          task.run();
        } catch (Throwable e) {
          log.warn("A task failed", e);
        }
        Thread.interrupted(); // One task's interrupt is not the next one's.
      }
      searching.incrementAndGet();
    }

    /** Returns false when the thread should end. */
    private boolean awaitTask() {
      if (searching.get() <= MOST_YIELDING && patience.await(tasks, queue -> !queue.isEmpty())) {
        return true;
      }
      synchronized (WorkerPool.this) {
        searching.decrementAndGet();
        if (!tasks.isEmpty() && searching.get() == 0) {
          searching.incrementAndGet();
          return true;
        }
        woken = false;
        parked.push(this);
      }
      return park();
    }

    private boolean park() {
      long end = Time.now() + KEEP_ALIVE;
      while (!woken && !closed && Time.now() < end) {
        LockSupport.parkNanos(this, KEEP_ALIVE);
        Thread.interrupted();
      }
      if (woken) {
        return true;
      }
      synchronized (WorkerPool.this) {
        if (parked.removeLastOccurrence(this)) {
          size--;
        }
        return woken;
      }
    }
  }
}
