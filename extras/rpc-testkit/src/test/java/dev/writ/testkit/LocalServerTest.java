package dev.writ.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.client.RpcClient;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.RpcException;
import dev.writ.server.RpcServer;
import dev.writ.testkit.Relay.Direction;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

@ExtendWith(LeakCheck.class)
class LocalServerTest {
  interface Counter {
    int next();
  }

  static void serveNewCounter(RpcServer.Builder server) {
    server.serve(Counter.class, new AtomicInteger()::incrementAndGet);
  }

  @RegisterExtension final LocalServer server = LocalServer.of(LocalServerTest::serveNewCounter);

  @RepeatedTest(2)
  void isNewForEachTestInAnInstanceField() {
    assertThat(server.proxy(Counter.class).next()).isOne();
  }

  @Test
  void restartsOnTheSamePort() {
    int port = server.port();
    try (RpcClient client = RpcClient.builder().build()) {
      assertThat(client.proxy(Counter.class, server.target()).next()).isOne();
    }

    server.restart();

    assertThat(server.port()).isEqualTo(port);
    assertThat(server.proxy(Counter.class).next()).isOne();
  }

  @Test
  void worksBehindARelay() throws IOException {
    try (Relay relay = Relay.to(server.target());
        RpcClient client = RpcClient.builder().build()) {
      Counter counter = client.proxy(Counter.class, relay.target());
      relay.split(Direction.TO_SERVER, 1);
      assertThat(counter.next()).isOne();

      relay.cutAfter(Direction.TO_CLIENT, 0);

      assertThatThrownBy(counter::next)
          .isInstanceOfSatisfying(
              RpcException.class, e -> assertThat(e.outcome()).isEqualTo(Outcome.UNKNOWN));
      assertThat(server.proxy(Counter.class).next()).isEqualTo(3);
    }
  }

  static class Shared {
    static final AtomicInteger STARTS = new AtomicInteger();

    @RegisterExtension
    static final LocalServer SERVER =
        LocalServer.of(
            server -> {
              STARTS.incrementAndGet();
              serveNewCounter(server);
            });

    @Nested
    class First {
      @Test
      void calls() {
        assertThat(SERVER.proxy(Counter.class).next()).isPositive();
      }
    }

    @Nested
    class Second extends First {}
  }

  @Test
  void servesAWholeClassFromAStaticField() {
    assertThat(Fixtures.failuresOf(Shared.class)).isEmpty();

    assertThat(Shared.STARTS).hasValue(1);
    assertThat(Shared.SERVER.isRunning()).isFalse();
  }

  @Test
  void saysWhenItWasNeverStarted() {
    assertThatThrownBy(LocalServer.serving(Counter.class, () -> 0)::target)
        .hasMessage(
            "The server has not been started. Call start(), or mark its field @RegisterExtension.");
  }
}
