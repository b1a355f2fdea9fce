package dev.writ.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.writ.client.RpcClient;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.names.protocol.MemberStatus.Role;
import dev.writ.names.protocol.UnconfirmedException;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Protocol;
import dev.writ.rpc.RpcException;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ClusterTest {
  @Protocol(name = "writ.names", version = 1)
  public interface StatusOnly {
    MemberStatus status();
  }

  @Test
  void attemptsAtALeaderThatConfirmsNothingAreSpacedOut() throws IOException {
    AtomicInteger attempts = new AtomicInteger();
    try (RpcServer server = serving(Role.LEADER);
        RpcClient client = RpcClient.builder().build();
        Cluster cluster = new Cluster(client, server.target())) {
      cluster.leader().join();
      Cluster.Request<Void> unconfirmed =
          leader -> {
            attempts.incrementAndGet();
            throw new UnconfirmedException("no majority");
          };

      assertThatExceptionOfType(RpcException.class)
          .isThrownBy(() -> cluster.call(Duration.ofMillis(600), unconfirmed))
          .matches(e -> e.outcome() == Outcome.UNKNOWN);
      // The shortest pauses are 0, 10, 20, 40, 80, 160, 160 and 160 ms.
      assertThat(attempts.get()).isBetween(1, 9);
    }
  }

  @Test
  void aCallThatRunsOutOfPatienceTellsWhatTheMembersSaid() throws IOException {
    try (RpcServer server = serving(Role.CANDIDATE);
        RpcClient client = RpcClient.builder().build();
        NameClient names = NameClient.connect(server.target(), client, Duration.ofMillis(100))) {
      assertThatExceptionOfType(RpcException.class)
          .isThrownBy(() -> names.lookup("/a"))
          .withMessageContaining("no member leads: " + server.target() + " (");
    }
  }

  private static RpcServer serving(Role role) throws IOException {
    return RpcServer.builder()
        .bind("127.0.0.1", 0)
        .serve(StatusOnly.class, () -> new MemberStatus("h:1", role, List.of(), 1, 0, 0, 0, 0))
        .start();
  }
}
