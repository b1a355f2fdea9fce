package dev.writ.internal.hadoop;

import com.google.common.collect.MapMaker;
import java.util.Collections;
import java.util.Set;

/**
 * The exceptions that make a Hadoop client send its call again. A handler may throw one of its own.
 * One that it merely got from a nested call says nothing about the outer call, and passing that on
 * would run the handler twice. Thread-safe.
 */
public final class RetrySignals {
  public static final String STANDBY = "org.apache.hadoop.ipc.StandbyException";
  public static final String RETRIABLE = "org.apache.hadoop.ipc.RetriableException";

  private static final Set<String> ALL =
      Set.of(STANDBY, RETRIABLE, "org.apache.hadoop.ipc.ObserverRetryOnActiveException");
  private static final String REMOTE = "org.apache.hadoop.ipc.RemoteException";

  private static final Set<Throwable> RECEIVED =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  private RetrySignals() {}

  public static boolean isSignal(String className) {
    return ALL.contains(className);
  }

  /** Notes an exception that one of our proxies is about to throw on a server's behalf. */
  public static void received(Throwable rebuilt) {
    if (isSignal(rebuilt.getClass().getName())) {
      RECEIVED.add(rebuilt);
    }
  }

  /** Whether a signal came out of one of our proxies, or was unwrapped from one of Hadoop's. */
  public static boolean isFromNestedCall(Throwable signal) {
    Throwable cause = signal.getCause();
    return RECEIVED.contains(signal)
        || (cause != null && cause.getClass().getName().equals(REMOTE));
  }
}
