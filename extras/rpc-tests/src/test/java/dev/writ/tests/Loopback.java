package dev.writ.tests;

import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A server and a client for one test, which may adjust the builders before its first call. */
final class Loopback implements AfterEachCallback {
  final RpcServer.Builder serverBuilder = Rings.serverBuilder();
  final RpcClient.Builder clientBuilder = RpcClient.builder();

  private RpcServer server;
  private RpcClient client;

  <T> T connect(Class<T> protocol, T implementation) {
    serverBuilder.serve(protocol, implementation);
    return proxy(protocol);
  }

  <T> T proxy(Class<T> protocol) {
    return client().proxy(protocol, Rings.target(Wire.NATIVE, server()));
  }

  RpcServer server() {
    try {
      if (server == null) {
        server = serverBuilder.start();
      }
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  RpcClient client() {
    if (client == null) {
      client = clientBuilder.build();
    }
    return client;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (client != null) {
      client.close();
    }
    if (server != null) {
      server.close();
    }
  }
}
