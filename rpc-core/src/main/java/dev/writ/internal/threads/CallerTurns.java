package dev.writ.internal.threads;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.writ.internal.base.Time;

/**
 * Lets a blocking caller turn a client's loop while it waits, so that it writes its own call and
 * reads its own reply. Callers that wait together take turns, and each does the others' I/O too. A
 * client's loop runs no user's code, so none runs another's.
 */
public final class CallerTurns {
  /** The longest that a client leaves its sockets alone, after a blocking call with no other. */
  static final long TICK = MILLISECONDS.toNanos(4);

  /** An interrupt does not end a wait on the sockets, so after this the caller parks instead. */
  private static final long LONGEST_SLEEP = MILLISECONDS.toNanos(4);

  /** A call that the loop will end. */
  public interface Awaited {
    BatonLoop loop();

    void post();

    boolean hasEnded();
  }

  private CallerTurns() {}

  /** Posts a call and waits for it. If it has not ended on return, the caller should park. */
  public static void await(Awaited call, YieldPolicy yieldPolicy) {
    BatonLoop loop = call.loop();
    if (!mayBorrow(loop)) {
      call.post();
      yieldPolicy.await(call, Awaited::hasEnded);
      return;
    }
    loop.offerToTurn();
    loop.baton.enter();
    try (Unloading.NettyScope unused = Unloading.enterNetty()) {
      call.post();
      // Other callers get to add their calls first, so that one write serves them all.
      boolean alone = loop.baton.borrowers() == 1;
      if (alone) {
        turnOnce(call);
      }
      boolean maySpin = alone && loop.areOnlySourcesBusy();
      if (!call.hasEnded() && !yieldPolicy.await(call, CallerTurns::turnOnce, maySpin)) {
        sleepOnSockets(call);
      }
    } finally {
      loop.baton.leave();
    }
  }

  /** A virtual thread would pin its carrier, or could be set aside with the baton in its hand. */
  private static boolean mayBorrow(BatonLoop loop) {
    return !Threads.isVirtual(Thread.currentThread())
        && !loop.isShuttingDown()
        && StackRoom.allowsTurn();
  }

  private static boolean turnOnce(Awaited call) {
    BatonLoop loop = call.loop();
    if (!call.hasEnded() && loop.tryTakeAsCaller()) {
      try {
        loop.turnNow();
      } finally {
        loop.baton.release(TICK);
      }
    }
    return call.hasEnded();
  }

  private static void sleepOnSockets(Awaited call) {
    BatonLoop loop = call.loop();
    if (call.hasEnded() || !loop.tryTakeAsCaller()) {
      return;
    }
    try {
      long until = Time.now() + LONGEST_SLEEP;
      while (!call.hasEnded() && Time.now() < until && !Thread.currentThread().isInterrupted()) {
        loop.turnWithoutYielding(until);
      }
    } finally {
      loop.baton.release(TICK);
    }
  }
}
