package dev.writ.server;

import dev.writ.internal.call.LogQuota;
import dev.writ.internal.protocol.RemoteMethod;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs what handlers throw. Messages may hold arguments or a peer's text, so at default levels a
 * line names only the class and the place, and clients cannot cause more than a few lines a second.
 */
final class HandlerLog {
  private static final Logger log = LoggerFactory.getLogger(RpcServer.class);

  private final LogQuota quota = new LogQuota();

  void failed(RemoteMethod method, Throwable thrown, boolean expected) {
    if (log.isDebugEnabled()) {
      log.debug("{} failed", method, thrown);
    } else if (!expected && quota.takeLine()) {
      StackTraceElement[] stack = thrown.getStackTrace();
      log.warn(
          "{} failed with {} at {}. The stack trace is logged at level DEBUG.",
          method,
          thrown.getClass().getName(),
          stack.length > 0 ? stack[0] : "an unknown place");
    }
  }
}
