package dev.writ.server;

import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.rpc.Status;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Counts the arguments of handlers that still run after their callers have gone. Such a handler may
 * never return, so its bytes leave the memory that all calls share. Its objects stay on the heap,
 * though, so past a limit the methods that hang get no more large arguments. Thread-safe.
 */
final class AbandonedArguments {
  /** Smaller arguments are never refused: each handler thread holds those of only one call. */
  private static final int SMALL_BYTES = 2 << 10;

  private final long limit;
  private final AtomicLong total = new AtomicLong();
  private final Map<RemoteMethod, AtomicLong> byMethod = new ConcurrentHashMap<>();

  AbandonedArguments(long limit) {
    this.limit = limit;
  }

  void add(RemoteMethod method, long bytes) {
    byMethod.computeIfAbsent(method, unused -> new AtomicLong()).addAndGet(bytes);
    total.addAndGet(bytes);
  }

  /** Needs no memory. */
  void remove(RemoteMethod method, long bytes) {
    add(method, -bytes);
  }

  @Nullable Failure refusal(RemoteMethod method, int bytes) {
    if (bytes <= SMALL_BYTES || total.get() < limit) {
      return null;
    }
    // A method that is merely slow to notice a cancellation holds little, and not for long.
    AtomicLong own = byMethod.get(method);
    if (own == null || own.get() <= limit / 16) {
      return null;
    }
    return Failure.refused(
        Status.OVERLOADED,
        "handlers of this method still run with "
            + own
            + " bytes of arguments, although their callers have gone (maxBufferedBytes: "
            + limit
            + ")");
  }
}
