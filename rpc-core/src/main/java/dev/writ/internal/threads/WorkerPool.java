package dev.writ.internal.threads;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.base.FailureLog;
import dev.writ.internal.base.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/**
 * Runs tasks that may block, waking as few threads as it can. One rule does it: while tasks are
 * queued and there is capacity, some worker is searching, that is, awake and not in a task. So a
 * batch of quick tasks costs one wake-up or none, and a task that blocks delays no other.
 *
 * <p>Callers bound the queue. The pool's monitor guards {@code parked} and changes of {@code
 * workers}.
 */
public final class WorkerPool implements Executor {
  /** A size for tasks that may wait for each other, so that none may be left in the queue. */
  public static final int AS_MANY_AS_BLOCK = 4096;

  private static final String TASK_FAILED = "A task failed";
  private static final String NO_THREAD = "Cannot start a thread; its tasks wait for another";
  private static final FailureLog failures = new FailureLog(WorkerPool.class);
  private static final long KEEP_ALIVE = SECONDS.toNanos(60);

  /** Two, so that when one takes a task the other keeps the rule without a wake-up. */
  private static final int MOST_YIELDING = 2;

  /** Made now, since a lambda needs memory when it is first used. */
  @SuppressWarnings("UnnecessaryLambda")
  private static final Predicate<Queue<Runnable>> HAS_TASK = queue -> !queue.isEmpty();

  private final IntConsumer whenGrown;
  private final Threads threads;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger searching = new AtomicInteger();
  private final YieldPolicy yieldPolicy = YieldPolicy.ofWorkers();
  private final Set<Worker> workers = ConcurrentHashMap.newKeySet();

  /** A stack, with room for every worker, so that parking needs no memory. */
  private final ArrayList<Worker> parked = new ArrayList<>();

  private volatile int size;
  private volatile int maxThreads;
  private volatile boolean closed;

  /** One run of one task. */
  public record RunningTask(Thread thread, long number) {}

  public WorkerPool(String name, int maxThreads) {
    this(name, maxThreads, size -> {});
  }

  /**
   * @param whenGrown is told the size whenever a thread has started
   */
  public WorkerPool(String name, int maxThreads, IntConsumer whenGrown) {
    this.whenGrown = whenGrown;
    this.maxThreads = maxThreads;
    this.threads = Threads.daemons(name);
  }

  /**
   * Runs the task even after {@link #close}, since some caller may be waiting for it. If this
   * throws, the task will not run.
   */
  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    ensureSearcher();
  }

  /** Threads above a lower limit end as their tasks do. */
  public void setMaxThreads(int threads) {
    maxThreads = threads;
    if (!tasks.isEmpty()) {
      ensureSearcher();
    }
  }

  public int size() {
    return size;
  }

  /** Whether a new task would have to wait for a running one. */
  boolean isFull() {
    if (size < maxThreads || searching.get() > 0) {
      return false;
    }
    synchronized (this) {
      return parked.isEmpty();
    }
  }

  public List<RunningTask> running() {
    return workers.stream()
        .map(worker -> new RunningTask(worker.thread, worker.taskNumber.get()))
        .filter(task -> task.number() != Worker.IDLE)
        .toList();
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

  /** Never throws, since the caller has a task in hand or in the queue. */
  private void addSearcher() {
    try {
      Worker worker;
      boolean isNew;
      synchronized (this) {
        isNew = parked.isEmpty();
        if (searching.get() > 0 || (isNew && size >= maxThreads)) {
          return;
        }
        worker = isNew ? addWorker() : parked.remove(parked.size() - 1);
        searching.incrementAndGet();
        worker.woken = true;
      }
      if (isNew) {
        start(worker);
      } else {
        LockSupport.unpark(worker.thread);
      }
    } catch (Throwable e) {
      failures.warn(NO_THREAD, e);
    }
  }

  private synchronized Worker addWorker() {
    parked.ensureCapacity(size + 1);
    Worker worker = new Worker();
    workers.add(worker);
    size = workers.size();
    return worker;
  }

  private synchronized void removeWorker(Worker worker) {
    workers.remove(worker);
    size = workers.size();
  }

  private void start(Worker worker) {
    try {
      worker.thread.start();
    } catch (Throwable e) {
      removeWorker(worker);
      searching.decrementAndGet();
      throw e;
    }
    whenGrown.accept(size);
  }

  /** Counts as searching from its start, except while it is in a task or parked. */
  private final class Worker implements Runnable {
    static final long IDLE = 0;

    final Thread thread = threads.newThread(this);

    /** Written without a fence, as it is read only to find stuck tasks. */
    final AtomicLong taskNumber = new AtomicLong(IDLE);

    volatile boolean woken;
    private long begun;

    @Override
    public void run() {
      do {
        if (!work()) {
          return;
        }
      } while (awaitTask());
    }

    /** Returns false when the thread should end. No task stays on the stack while it waits. */
    private boolean work() {
      Runnable task = tasks.poll();
      if (task == null) {
        return true;
      }
      searching.decrementAndGet();
      for (; task != null; task = tasks.poll()) {
        if (searching.get() == 0 && !tasks.isEmpty()) {
          addSearcher();
        }
        taskNumber.lazySet(++begun);
        try {
          task.run();
        } catch (Throwable e) {
          failures.warn(TASK_FAILED, e);
        }
        Thread.interrupted(); // One task's interrupt is not the next one's.
        if (size > maxThreads && leaveIfSurplus()) {
          return false;
        }
      }
      taskNumber.lazySet(IDLE);
      searching.incrementAndGet();
      return true;
    }

    private boolean leaveIfSurplus() {
      synchronized (WorkerPool.this) {
        if (size <= maxThreads) {
          return false;
        }
        removeWorker(this);
      }
      if (!tasks.isEmpty()) {
        ensureSearcher();
      }
      return true;
    }

    /** Returns false when the thread should end. */
    private boolean awaitTask() {
      if (searching.get() <= MOST_YIELDING && yieldPolicy.await(tasks, HAS_TASK)) {
        return true;
      }
      synchronized (WorkerPool.this) {
        searching.decrementAndGet();
        if (!tasks.isEmpty() && searching.get() == 0) {
          searching.incrementAndGet();
          return true;
        }
        woken = false;
        parked.add(this);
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
        if (parked.remove(this)) {
          removeWorker(this);
        }
        return woken;
      }
    }
  }
}
