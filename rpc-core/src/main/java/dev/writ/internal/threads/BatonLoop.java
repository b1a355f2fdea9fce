package dev.writ.internal.threads;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.ObjectArrays;
import dev.writ.internal.base.FailureLog;
import dev.writ.internal.base.Recovery;
import dev.writ.internal.base.Time;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Ticker;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An event loop that any thread may turn while it holds the {@link Baton}, so {@code inEventLoop}
 * means "holds the baton". That saves the changes of thread between a caller or a handler and its
 * socket. {@link CallerTurns} and {@link InlineRunner} borrow the baton.
 *
 * <p>It outlives an {@code Error}, as when memory runs out while it polls. Netty's own would end.
 */
public final class BatonLoop extends SingleThreadIoEventLoop {
  private static final String FAILED = "An I/O thread failed, and goes on";
  private static final FailureLog failures = new FailureLog(BatonLoop.class);

  /** After work for no blocking caller, the baton is not left lying for this long. */
  private static final long ATTENDED = MILLISECONDS.toNanos(50);

  /** Tasks that keep coming must not keep the holder from the sockets, or from its own call. */
  private static final long TASKS_PER_TURN = MICROSECONDS.toNanos(500);

  /** While a loop has sources, its sockets count as quiet when they have had nothing this long. */
  private static final long SOCKETS_QUIET = MICROSECONDS.toNanos(500);

  /** How often it then looks at them, as long as it does not sleep. */
  private static final long SELECT_BESIDE_SOURCES = MICROSECONDS.toNanos(20);

  final Baton baton;

  private final AtomicInteger parkedCallers = new AtomicInteger();
  private volatile long attendedUntil;
  private volatile boolean wantedByCaller;
  private volatile boolean sleeping;
  private volatile boolean onlySourcesBusy;

  /** The runner that has the loan of the baton, or gets it next. The loop's thread sets it. */
  private volatile @Nullable InlineRunner runner;

  // The baton guards the rest.
  private final YieldPolicy yieldPolicy;
  private final Selection selection = new Selection();
  private PolledSource[] sources = {};
  private long lastSelect;
  private long lastSocketEvent;

  BatonLoop(
      IoEventLoopGroup group,
      Executor executor,
      IoHandlerFactory handlers,
      YieldPolicy yieldPolicy) {
    super(group, executor, handlers);
    this.yieldPolicy = yieldPolicy;
    this.baton = new Baton(Time::now, this::needsAttention);
  }

  @Override
  public boolean inEventLoop(Thread thread) {
    return baton.isHeldBy(thread);
  }

  @Override
  public Ticker ticker() {
    return parent().ticker();
  }

  /** The real future would start Netty's global thread, which outlives {@code close()}. */
  @Override
  public Future<?> terminationFuture() {
    return ImmediateEventExecutor.INSTANCE.newPromise();
  }

  @Override
  public void execute(Runnable task) {
    lazyExecute(task);
    if (!inEventLoop()) {
      if (!baton.hasBorrowers()) {
        attendedUntil = Time.now() + ATTENDED;
      }
      baton.workAdded();
      if (sleeping) {
        ioHandler().wakeup();
      }
    }
  }

  /** A caller is about to park, so others must turn the loop until {@link #callerWoken}. */
  public void callerParks() {
    parkedCallers.incrementAndGet();
    baton.workAdded();
  }

  public void callerWoken() {
    parkedCallers.decrementAndGet();
  }

  public void addSource(PolledSource source) {
    assert inEventLoop();
    sources = ObjectArrays.concat(sources, source);
  }

  public void removeSource(PolledSource source) {
    assert inEventLoop();
    sources = Arrays.stream(sources).filter(other -> other != source).toArray(PolledSource[]::new);
    onlySourcesBusy = false;
  }

  /** Asks the loop's thread to lend the baton once nothing else needs that thread. */
  void offerToTurn() {
    if (!wantedByCaller) {
      wantedByCaller = true;
    }
  }

  /**
   * Has the loop's own thread lend the baton after this turn. Returns false if another thread is
   * turning the loop, or another runner has asked first.
   */
  boolean lendTo(InlineRunner asking) {
    if (runner == null && baton.isHeldByStandby()) {
      runner = asking;
    }
    return isLentTo(asking) && baton.isHeldByStandby();
  }

  boolean isLentTo(InlineRunner asking) {
    return runner == asking;
  }

  /** Not from a runner: callers who kept the baton busy would hide that it is stuck. */
  boolean tryTakeAsCaller() {
    return runner == null && baton.tryTake();
  }

  private boolean needsAttention() {
    return pendingTasks() > 0 || parkedCallers.get() > 0 || Time.now() < attendedUntil;
  }

  @Override
  protected void run() {
    baton.start();
    while (!isShuttingDown()) {
      try {
        turn(Time.NEVER);
        if (runner == null && wantedByCaller && !needsAttention()) {
          lendToCallers();
        }
        if (runner != null) {
          lendToRunner(runner);
        }
      } catch (Throwable e) {
        failed(e);
      }
    }
    lazyExecute(() -> {}); // With no task, it would first sleep on the sockets.
    super.run(); // Runs the last tasks, and closes the channels.
  }

  private void lendToRunner(InlineRunner borrower) {
    baton.enter(); // For the runner, whose thread may get stuck and never leave.
    baton.release(InlineRunner.TICK);
    try {
      borrower.start();
    } finally {
      baton.standBy();
      baton.leave();
      runner = null;
      borrower.loanEnded();
    }
  }

  private void lendToCallers() {
    baton.enter();
    baton.release(CallerTurns.TICK);
    baton.leave();
    if (!baton.standBy() && !baton.hasBorrowers()) {
      wantedByCaller = false;
      if (poll()) {
        attendedUntil = Time.now() + ATTENDED; // That input had to wait for the tick.
      }
    }
  }

  /**
   * Handles input, waiting for some until a moment of {@link Time#now} at most, and then runs
   * tasks. It never throws.
   */
  void turn(long until) {
    turn(until, /* mayYield= */ true);
  }

  void turnWithoutYielding(long until) {
    turn(until, /* mayYield= */ false);
  }

  void turnNow() {
    turn(Selection.NO_WAIT, /* mayYield= */ false);
  }

  private void turn(long until, boolean mayYield) {
    try {
      if (until == Selection.NO_WAIT || hasTasks()) {
        poll();
      } else if (!mayYield || !yieldPolicy.await(this, BatonLoop::findsWork, onlySourcesBusy)) {
        sleep(until);
      }
    } catch (Throwable e) {
      failed(e);
    }
    runTasks();
  }

  void runTasks() {
    try {
      runAllTasks(TASKS_PER_TURN);
    } catch (Throwable e) {
      failed(e);
    }
  }

  private static void failed(Throwable thrown) {
    failures.warn(FAILED, thrown);
    Recovery.pause();
  }

  private boolean findsWork() {
    return poll() || hasTasks();
  }

  private boolean poll() {
    boolean found = sources.length == 0 ? selection.select(Selection.NO_WAIT) > 0 : selectIfDue();
    for (PolledSource source : sources) {
      found |= source.poll();
    }
    return found;
  }

  /** Asking the selector takes a system call, which would be much of a call through a source. */
  private boolean selectIfDue() {
    long now = Time.now();
    if (onlySourcesBusy && now - lastSelect < SELECT_BESIDE_SOURCES) {
      return false;
    }
    lastSelect = now;
    boolean found = selection.select(Selection.NO_WAIT) > 0;
    if (found) {
      lastSocketEvent = now;
    }
    boolean quiet = now - lastSocketEvent > SOCKETS_QUIET;
    if (onlySourcesBusy != quiet) {
      onlySourcesBusy = quiet;
    }
    return found;
  }

  /** Whether input is expected from sources alone, so that spinning can pay. Any thread may ask. */
  boolean areOnlySourcesBusy() {
    return onlySourcesBusy;
  }

  private void sleep(long until) {
    boolean mayRest = true;
    for (PolledSource source : sources) {
      mayRest &= source.prepareToSleep();
    }
    sleeping = true;
    try {
      selection.select(mayRest ? until : Selection.NO_WAIT);
    } finally {
      sleeping = false;
      for (PolledSource source : sources) {
        source.woke();
        source.poll();
      }
    }
  }

  /** Tells Netty's selector how long it may wait. */
  private final class Selection implements IoHandlerContext {
    static final long NO_WAIT = 0;

    private long until;

    int select(long waitUntil) {
      until = waitUntil;
      return ioHandler().run(this);
    }

    /** The NIO handler would clear a borrower's interrupt if it were allowed to go on waiting. */
    @Override
    public boolean canBlock() {
      return until != NO_WAIT
          && !hasTasks()
          && !hasScheduledTasks()
          && !isShuttingDown()
          && (until == Time.NEVER
              || (Time.now() < until && !Thread.currentThread().isInterrupted()));
    }

    @Override
    public long delayNanos(long systemNanos) {
      return until == NO_WAIT
          ? 0
          : Math.max(0, Math.min(until - Time.now(), BatonLoop.this.delayNanos(systemNanos)));
    }

    @Override
    public long deadlineNanos() {
      return until == Time.NEVER
          ? BatonLoop.this.deadlineNanos()
          : ticker().nanoTime() + delayNanos(System.nanoTime());
    }
  }
}
