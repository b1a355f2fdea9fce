package dev.writ.tests.faults;

import static dev.writ.tests.faults.Expect.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.rpc.Streams;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;

/** Publishes items of one size for as long as it may, and counts them. Thread-safe. */
final class Endless {
  final AtomicInteger emitted = new AtomicInteger();
  final AtomicInteger running = new AtomicInteger();

  Flow.Publisher<byte[]> of(int itemBytes) {
    return Streams.produce(
        emitter -> {
          running.incrementAndGet();
          try {
            while (!emitter.isCancelled()) {
              emitter.emit(new byte[itemBytes]);
              emitted.incrementAndGet();
            }
          } finally {
            running.decrementAndGet();
          }
        });
  }

  /** Waits until it has begun and then made nothing for a while, and returns the count. */
  int awaitStall() {
    AtomicInteger seen = new AtomicInteger();
    Awaitility.await()
        .pollInterval(ofMillis(20))
        .during(ofMillis(150))
        .atMost(Expect.PATIENCE)
        .until(() -> seen.getAndSet(emitted.get()) == seen.get() && seen.get() > 0);
    return seen.get();
  }

  void awaitCancellation() {
    eventually(() -> assertThat(running).hasValue(0));
  }
}
