package dev.writ.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.writ.client.RpcClient;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A server and a client for one test, which may adjust the builders before its first call. */
public final class Loopback implements AfterEachCallback {
  final RpcServer.Builder serverBuilder = RpcServer.builder();
  final RpcClient.Builder clientBuilder = RpcClient.builder();

  private RpcServer server;
  private RpcClient client;

  <T> T connect(Class<T> protocol, T implementation) {
    serverBuilder.serve(protocol, implementation);
    return proxy(protocol);
  }

  <T> T proxy(Class<T> protocol) {
    return client().proxy(protocol, server().target());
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

  public static AbstractThrowableAssert<?, RpcException> assertFails(
      Status status, Outcome outcome, ThrowingCallable call) {
    Throwable thrown = catchThrowable(call);
    assertThat(thrown).isNotNull();
    RpcException failure = RpcException.find(thrown).orElseThrow(() -> new AssertionError(thrown));
    assertThat(failure.status()).as(failure.getMessage()).isEqualTo(status);
    assertThat(failure.outcome()).as(failure.getMessage()).isEqualTo(outcome);
    return assertThat(failure);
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
