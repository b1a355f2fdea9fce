package dev.writ.internal.security;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.MoreExecutors;
import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.Dialect;
import dev.writ.internal.wire.ServerWire;
import java.util.Arrays;
import java.util.List;

/** The parts of this package in forms that a fuzzer can drive. */
public final class InProcess {
  private InProcess() {}

  /** Guards a link without threads. */
  public static void guard(Link link, ServerWire wire, ServerPolicy policy) {
    new HandshakePool(
            policy, List.of(wire), link.limits(), MoreExecutors.newDirectExecutorService())
        .guard(
            link,
            Reflection.newProxy(ReviewedConnection.class, (proxy, method, arguments) -> null));
  }

  /** Wraps with no checksum, which a fuzzer could never get right. */
  public static void wrap(Link link, Dialect dialect) {
    Layer.Transform copy = (bytes, from, length) -> Arrays.copyOfRange(bytes, from, from + length);
    link.channel().pipeline().addFirst(new LayerHandler(link, dialect, new Layer(copy, copy)));
  }
}
