package dev.writ.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.call.Time;
import dev.writ.internal.protocol.RemoteMethod;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs what handlers throw. Messages may hold arguments or a peer's text, so at default levels a
 * line names only the class and the place, and clients cannot cause more than a few lines a second.
 */
final class HandlerLog {
  private static final Logger log = LoggerFactory.getLogger(RpcServer.class);
  private static final int LINES_PER_SECOND = 10;

  private long secondEnd;
  private int lines;

  void failed(RemoteMethod method, Throwable thrown, boolean expected) {
    if (log.isDebugEnabled()) {
      log.debug("{} failed", method, thrown);
    } else if (!expected && mayWarn()) {
      StackTraceElement[] stack = thrown.getStackTrace();
      log.warn(
          "{} failed with {} at {}. The stack trace is logged at level DEBUG.",
          method,
          thrown.getClass().getName(),
          stack.length > 0 ? stack[0] : "an unknown place");
    }
  }

  private synchronized boolean mayWarn() {
    if (Time.now() >= secondEnd) {
      secondEnd = Time.now() + SECONDS.toNanos(1);
      lines = 0;
    }
    return ++lines <= LINES_PER_SECOND;
  }
}
