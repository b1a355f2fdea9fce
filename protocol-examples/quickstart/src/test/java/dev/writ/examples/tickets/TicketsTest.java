package dev.writ.examples.tickets;

import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import dev.writ.testkit.ForkedServer;
import dev.writ.testkit.Relay;
import dev.writ.testkit.ServerSetup;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test is the client, and the server has a JVM of its own. */
class TicketsTest {
  /** Runs in the server's JVM. */
  static final class Setup implements ServerSetup {
    @Override
    public void configure(RpcServer.Builder server) {
      server.serve(Tickets.class, new FileTickets(Path.of(System.getProperty("folder"))));
    }
  }

  @TempDir Path folder;

  private ForkedServer fork() {
    return ForkedServer.of(Setup.class).property("folder", folder).start();
  }

  @Test
  void theNumbersGoOnAfterACrash() throws IOException {
    try (ForkedServer server = fork()) {
      assertEquals(1, server.proxy(Tickets.class).take());

      server.kill();
      server.restart();

      assertEquals(2, server.proxy(Tickets.class).take());
    }
  }

  @Test
  void aLostReplyWastesNoNumber() throws IOException {
    try (ForkedServer server = fork();
        Relay relay = Relay.to(server.target());
        RpcClient client = RpcClient.builder().build()) {
      Tickets tickets = client.proxy(Tickets.class, relay.target());
      assertEquals(1, tickets.take());

      relay.cutAfter(TO_CLIENT, 0); // The next call runs, but its connection breaks.

      assertEquals(2, tickets.take());
      assertEquals(3, tickets.take());
      assertEquals(2, relay.acceptedConnections());
    }
  }
}
