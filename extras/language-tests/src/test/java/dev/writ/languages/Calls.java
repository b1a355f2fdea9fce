package dev.writ.languages;

import dev.writ.client.RpcClient;
import dev.writ.testkit.LocalServer;

/** Calls between two declarations of one method, as two releases of a program would have. */
final class Calls {
  private Calls() {}

  /** The parent of such declarations. */
  interface Echo<T> {
    T echo(T value);
  }

  interface Call<P> {
    void on(P proxy) throws Exception;
  }

  static <S, C> void between(Class<S> served, S handler, Class<C> called, Call<C> call)
      throws Exception {
    try (LocalServer server = LocalServer.serving(served, handler).start();
        RpcClient client = RpcClient.builder().build()) {
      call.on(client.proxy(called, server.target()));
    }
  }
}
