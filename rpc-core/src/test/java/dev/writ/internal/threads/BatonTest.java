package dev.writ.internal.threads;

import static com.google.common.base.Verify.verify;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Lincheck runs each hand-over in many interleavings, and reports one that fails or hangs. */
@EnabledIfSystemProperty(named = "writ.full", matches = "true")
@Timeout(value = 20, unit = MINUTES)
class BatonTest {
  private static final int INTERLEAVINGS = 10_000;
  private static final long TICK = 10;

  /** A loop whose clock stands still unless a test moves it, so that no tick hides a lost call. */
  private static final class Loop {
    final AtomicLong now = new AtomicLong(1);
    final AtomicInteger waiting = new AtomicInteger();
    final AtomicInteger holders = new AtomicInteger();
    final Baton baton = new Baton(now::get, () -> waiting.get() > 0);
    int done;

    Loop() {
      baton.start();
    }

    void turn() {
      if (holders.incrementAndGet() != 1 || !baton.isHeldBy(Thread.currentThread())) {
        throw new AssertionError("two holders");
      }
      done += waiting.getAndSet(0);
      holders.decrementAndGet();
    }

    void post() {
      waiting.incrementAndGet();
      baton.workAdded();
    }

    void borrow() {
      baton.enter();
      if (baton.tryTake()) {
        turn();
        baton.release(TICK);
      }
      baton.leave();
    }

    /** Lends the baton as {@link BatonLoop} does, while other threads act. */
    void lendDuring(Runnable... actions) {
      Thread[] threads = new Thread[actions.length];
      for (int i = 0; i < threads.length; i++) {
        threads[i] = new Thread(actions[i]);
        threads[i].start();
      }
      baton.enter();
      baton.release(TICK);
      baton.leave();
      for (Thread thread : threads) {
        Uninterruptibles.joinUninterruptibly(thread);
      }
    }
  }

  @Test
  void workIsDoneByABorrowerOrCallsTheLoopsThread() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          Loop loop = new Loop();
          loop.lendDuring(loop::post, loop::borrow, loop::borrow);
          if (loop.done == 0) {
            boolean wasCalled = loop.baton.standBy();
            loop.turn();
            verify(wasCalled);
          }
          verify(loop.done == 1);
        });
  }

  @Test
  void aCallReachesTheLoopsThreadWhileItStandsBy() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          Loop loop = new Loop();
          loop.baton.release(TICK);
          Thread poster = new Thread(loop::post);
          poster.start();
          verify(loop.baton.standBy());
          loop.turn();
          Uninterruptibles.joinUninterruptibly(poster);
          verify(loop.done == 1);
        });
  }

  @Test
  void theLoopsThreadTakesOverOnlyWhatIsReleased() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          Loop loop = new Loop();
          loop.baton.enter();
          loop.baton.release(TICK);
          Thread stuckInAHandler =
              new Thread(
                  () -> {
                    loop.borrow();
                    loop.now.addAndGet(TICK);
                    loop.borrow();
                    loop.now.addAndGet(TICK);
                  });
          stuckInAHandler.start();
          loop.baton.standBy();
          loop.turn();
          Uninterruptibles.joinUninterruptibly(stuckInAHandler);
          verify(loop.baton.isHeldBy(Thread.currentThread()));
        });
  }
}
