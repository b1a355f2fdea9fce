package dev.writ.client;

import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.threads.IoLoops;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A call whose caller waits for it, and then decodes the result itself. */
final class BlockingCall extends UnaryCall {
  private final Thread caller = Thread.currentThread();
  private volatile boolean taken;
  private volatile boolean ended;
  private volatile boolean parking;

  BlockingCall(TargetRouter router, RemoteMethod method) {
    super(router, method);
    if (IoLoops.isIoThread()) {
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
    router.mailbox.addQuietly(this);
    // With many callers, the loop is woken only after a yield. By then the others have added their
    // calls, and one wake-up serves them all.
    if (!router.yieldPolicy.isCrowded()) {
      router.mailbox.schedule();
    }
    if (!router.yieldPolicy.await(this, BlockingCall::wakeLoopAndCheck) && !wakeLoopAndCheck()) {
      park();
    }
    return takeResult();
  }

  private boolean wakeLoopAndCheck() {
    if (!taken) {
      router.mailbox.schedule();
    }
    return ended;
  }

  @Override
  public void run() {
    taken = true;
    super.run();
  }

  /**
   * An interrupt cancels the call, but the wait goes on until the loop says whether it was sent.
   */
  private void park() {
    boolean interrupted = false;
    parking = true;
    while (!ended) {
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
    ended = true;
    if (parking) {
      LockSupport.unpark(caller);
    }
  }
}
