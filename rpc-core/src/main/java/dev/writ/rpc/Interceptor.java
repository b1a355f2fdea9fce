package dev.writ.rpc;

import org.jspecify.annotations.Nullable;

/**
 * Code around every call of a client or a server. The first one added is the outermost. It runs on
 * the caller's thread before the arguments are encoded, or on the handler's after they are decoded.
 */
@FunctionalInterface
public interface Interceptor {
  /**
   * Returns or throws what the method would, usually by {@link Call#proceed}. For a method that
   * returns a future or a publisher, that is the future or the publisher.
   */
  @Nullable Object intercept(Call call) throws Exception;
}
