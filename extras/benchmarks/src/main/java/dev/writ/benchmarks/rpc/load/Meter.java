package dev.writ.benchmarks.rpc.load;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SingleWriterRecorder;

/** Collects the latencies of a running load, and tells it when to stop. Thread-safe. */
public final class Meter {
  private static final long LONGEST_NANOS = 120_000_000_000L;
  private static final int DIGITS = 2;

  private final Queue<SingleWriterRecorder> recorders = new ConcurrentLinkedQueue<>();
  private final CountDownLatch running = new CountDownLatch(1);

  /** One for each sequence of calls, so that callers do not contend for it. */
  SingleWriterRecorder newRecorder() {
    SingleWriterRecorder recorder = new SingleWriterRecorder(LONGEST_NANOS, DIGITS);
    recorders.add(recorder);
    return recorder;
  }

  boolean running() {
    return running.getCount() > 0;
  }

  void awaitStop() throws InterruptedException {
    running.await();
  }

  public void stop() {
    running.countDown();
  }

  /** The latencies in nanoseconds since the last time of asking. */
  public Histogram take() {
    Histogram all = new Histogram(LONGEST_NANOS, DIGITS);
    recorders.forEach(recorder -> all.add(recorder.getIntervalHistogram()));
    return all;
  }
}
