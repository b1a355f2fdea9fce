package dev.writ.server;

import dev.writ.server.ListenAddress.Listening;
import io.netty.bootstrap.ServerBootstrap;
import java.io.IOException;
import java.net.BindException;
import java.util.ArrayList;
import java.util.List;

/** Listens at all of a server's addresses, or at none. It does not change once it is made. */
final class Listeners {
  private final List<Listening> bound = new ArrayList<>();

  Listeners(List<ListenAddress> wanted, ServerBootstrap bootstrap, boolean mayBePublic)
      throws IOException {
    try {
      for (ListenAddress address : wanted) {
        bound.add(listen(address, bootstrap.clone(), mayBePublic));
      }
    } catch (IOException | RuntimeException e) {
      stop();
      throw e;
    }
  }

  private static Listening listen(
      ListenAddress address, ServerBootstrap bootstrap, boolean mayBePublic) throws IOException {
    try {
      return address.listen(bootstrap, mayBePublic);
    } catch (IOException e) {
      throw (IOException)
          new BindException("Cannot listen on " + address.target() + ": " + e.getMessage())
              .initCause(e);
    }
  }

  /** As clients need them, in the order in which they were wanted. */
  List<ListenAddress> addresses() {
    return bound.stream().map(Listening::address).toList();
  }

  void stop() {
    bound.forEach(listening -> listening.stop().run());
  }
}
