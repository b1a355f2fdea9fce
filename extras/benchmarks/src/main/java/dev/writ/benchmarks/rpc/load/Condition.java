package dev.writ.benchmarks.rpc.load;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** The circumstances of a cell. A framework's set-up may suit them, as its users' would. */
public enum Condition {
  PLAIN,
  /** Every handler sleeps for 1 ms. */
  SLEEPING_HANDLERS,
  /** The handlers of {@link Order}s sleep for 5 ms, and the others are quick. */
  SOME_HANDLERS_SLEEP,
  /** The handlers of {@link Order}s compute for 5 ms, and the others are quick. */
  SOME_HANDLERS_COMPUTE,
  /** A relay between client and server makes a round trip last 50 ms. */
  LONG_LINK,
  /** Writ has an interceptor on each side, which only passes the call on. Its peers have none. */
  INTERCEPTED,
  /** Other processes spin, one for each core. */
  BUSY_CORES,
  /** Both JVMs share one core. */
  ONE_CORE,
  /** Netty may not load its native transport. */
  NIO,
  /** Mutual TLS 1.3, by BoringSSL. */
  TLS,
  /** Mutual TLS 1.3, by the JDK. */
  JDK_TLS,
  /** Callers are virtual threads. */
  VIRTUAL_CALLERS,
  /** Callers and handlers are virtual threads. */
  VIRTUAL_HANDLERS,
  /** Both JVMs have only just been launched. */
  COLD;

  private static final long MILLISECOND = 1_000_000;
  private static final long SLOW_HANDLER_NANOS = 5 * MILLISECOND;

  /** By reflection, because the benchmark is built for Java 17. */
  public static ExecutorService virtualThreads() {
    try {
      return (ExecutorService)
          Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this Java has no virtual threads", e);
    }
  }

  public boolean isVirtual() {
    return this == VIRTUAL_CALLERS || this == VIRTUAL_HANDLERS;
  }

  /** Whether the handlers of {@link Order}s are slow, and only they. */
  public boolean isMixed() {
    return this == SOME_HANDLERS_SLEEP || this == SOME_HANDLERS_COMPUTE;
  }

  public boolean isEncrypted() {
    return this == TLS || this == JDK_TLS;
  }

  /** Netty falls back to the JDK's TLS without a word, which would make the contest unfair. */
  public void checkProvider(boolean hasBoringSsl) {
    if (hasBoringSsl != (this == TLS)) {
      throw new IllegalStateException("BoringSSL is " + (hasBoringSsl ? "loaded" : "missing"));
    }
  }

  /** The body of every handler. */
  public <T> T handle(T request) {
    if (this == SLEEPING_HANDLERS) {
      sleep(MILLISECOND);
    } else if (this == SOME_HANDLERS_SLEEP && request instanceof Order) {
      sleep(SLOW_HANDLER_NANOS);
    } else if (this == SOME_HANDLERS_COMPUTE && request instanceof Order) {
      compute(SLOW_HANDLER_NANOS);
    }
    return request;
  }

  /** A park alone may end early, on a wake-up that a framework meant for its idle thread. */
  private static void sleep(long nanos) {
    long end = System.nanoTime() + nanos;
    for (long left = nanos; left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }

  private static void compute(long nanos) {
    long end = System.nanoTime() + nanos;
    while (end - System.nanoTime() > 0) {
      // Holds its core, as real work would.
    }
  }
}
