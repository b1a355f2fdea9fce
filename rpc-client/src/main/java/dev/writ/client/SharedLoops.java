package dev.writ.client;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.writ.internal.threads.IoLoops;
import dev.writ.internal.threads.Unloading;
import io.netty.util.concurrent.Ticker;
import java.util.HashMap;
import java.util.Map;

/**
 * The I/O threads of all clients in the JVM, which end when the last client closes. They run no
 * user's code, so sharing them is safe, and many clients cost no more wake-ups than one. Guarded by
 * the class's monitor.
 */
final class SharedLoops {
  /** Loops run their timers on one clock. Only tests have another than the system's. */
  private static final Map<Ticker, IoLoops> loops = new HashMap<>();

  private static final Multiset<Ticker> clients = HashMultiset.create();

  private SharedLoops() {}

  static synchronized IoLoops acquire(Ticker clock) {
    if (!loops.containsKey(clock)) {
      try (Unloading.NettyScope unused = Unloading.enterNetty()) {
        loops.put(clock, IoLoops.ofClients(clock));
      }
    }
    clients.add(clock);
    return requireNonNull(loops.get(clock));
  }

  static synchronized void release(Ticker clock) {
    if (clients.remove(clock, 1) == 1) {
      requireNonNull(loops.remove(clock)).close();
    }
  }
}
