package dev.writ.client;

import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.threads.CallerTurns;
import dev.writ.internal.threads.IoLoops;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A call whose caller waits for it, and then decodes the result itself. */
final class BlockingCall extends UnaryCall implements CallerTurns.Awaited {
  private static final int WAITING = 0;
  private static final int PARKED = 1;
  private static final int ENDED = 2;
  private static final AtomicIntegerFieldUpdater<BlockingCall> STATE =
      AtomicIntegerFieldUpdater.newUpdater(BlockingCall.class, "state");

  private final Thread caller = Thread.currentThread();
  private volatile int state = WAITING;

  BlockingCall(TargetRouter router, RemoteMethod method) {
    super(router, method);
    if (IoLoops.isIoThread() || loop().inEventLoop()) {
      throw new IllegalStateException(
          method
              + " blocks, so a @NonBlocking handler may not call it. Call a method that returns a future, or remove @NonBlocking.");
    }
  }

  @Override
  @Nullable Object start() throws Throwable {
    if (caller.isInterrupted()) {
      cancel("the caller was interrupted");
    }
    CallerTurns.await(this, router.yieldPolicy);
    if (!hasEnded()) {
      park();
    }
    return takeResult();
  }

  @Override
  public void post() {
    router.mailbox.execute(this);
  }

  @Override
  public boolean hasEnded() {
    return state == ENDED;
  }

  /**
   * An interrupt cancels the call, but the wait goes on until the loop says whether it was sent.
   */
  private void park() {
    loop().callerParks();
    if (!STATE.compareAndSet(this, WAITING, PARKED)) {
      loop().callerWoken();
    }
    boolean interrupted = false;
    while (!hasEnded()) {
      LockSupport.park(this);
      if (Thread.interrupted()) {
        interrupted = true;
        cancel("the caller was interrupted");
      }
    }
    if (interrupted) {
      caller.interrupt();
    }
  }

  @Override
  void ended() {
    if (STATE.getAndSet(this, ENDED) == PARKED) {
      loop().callerWoken();
      LockSupport.unpark(caller);
    }
  }
}
