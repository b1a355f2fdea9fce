package dev.writ.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.writ.client.RpcClient;
import dev.writ.rpc.CallOptions;
import dev.writ.rpc.RpcException;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ForkedServerTest {
  @RegisterExtension
  static final ForkedServer SERVER =
      ForkedServer.of(Probe.Setup.class).jvmOptions("-Xmx64m").property("farewell", "drained");

  private final RpcClient client = RpcClient.builder().build();
  private Probe probe;

  @BeforeEach
  void connect() {
    probe = client.proxy(Probe.class, SERVER.target());
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  @Test
  void runsInAJvmOfItsOwnWithTheGivenOptions() {
    assertThat(probe.pid()).isEqualTo(SERVER.pid()).isNotEqualTo(ProcessHandle.current().pid());
    assertThat(probe.maxHeap()).isLessThanOrEqualTo(64 << 20);
  }

  @Test
  void aUnixSocketIsItsTargetCanBeRelayedAndIsGoneAfterAKillAndClose() throws IOException {
    Path socket;
    try (ForkedServer local = ForkedServer.of(Probe.Setup.class).onUnixSocket().start();
        Relay relay = Relay.to(local.target())) {
      assertThat(local.target()).startsWith("unix:///");
      socket = Path.of(local.target().substring("unix://".length()));
      assertThat(List.of(local.target(), "127.0.0.1:" + local.port(), relay.target()))
          .allMatch(target -> client.proxy(Probe.class, target).pid() == local.pid());
      local.kill();
      assertThat(socket).exists();
    }
    assertThat(socket).doesNotExist();
  }

  @Test
  void comesBackOnTheSamePortAfterAKill() {
    String target = SERVER.target();
    long first = probe.pid();
    probe.print("first life");

    SERVER.kill();
    assertThatThrownBy(probe::pid).isInstanceOf(RpcException.class);
    SERVER.restart();

    assertThat(SERVER.target()).isEqualTo(target);
    assertThat(client.with(probe, CallOptions.defaults().waitForReady()).pid()).isNotEqualTo(first);
    assertThat(SERVER.log()).contains("first life");
  }

  @Test
  void answersNothingWhilePaused() throws Exception {
    long pid = probe.pid();
    SERVER.pause();

    CompletableFuture<Long> reply = probe.pidLater();
    assertThatThrownBy(() -> reply.get(150, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    SERVER.resume();

    assertThat(reply.get()).isEqualTo(pid);
  }

  @Test
  void drainsWhenStopped() throws Exception {
    CompletableFuture<String> reply = probe.outlastDrain();
    await().atMost(Duration.ofMinutes(1)).until(() -> SERVER.log().contains("waiting"));

    SERVER.stop();

    assertThat(reply.get()).isEqualTo("drained");
    assertThat(SERVER.isRunning()).isFalse();
  }

  static class LeakingAndFailing {
    @RegisterExtension
    static final ForkedServer SERVER = ForkedServer.serving(Probe.class, Probe.Here.class);

    @Test
    void leavesItPaused() {
      SERVER.proxy(Probe.class).leak();
      SERVER.proxy(Probe.class).print("last words");
      SERVER.pause();
      throw new AssertionError("on purpose");
    }
  }

  @Test
  void showsItsLogWithAFailureAndFailsOnALeak() {
    assertThat(Fixtures.failuresOf(LeakingAndFailing.class))
        .satisfiesExactly(
            ofTest -> assertThat(ofTest.getSuppressed()[0]).hasMessageEndingWith("last words"),
            ofClass ->
                assertThat(ofClass)
                    .hasMessageStartingWith("The forked server leaked. A ByteBuf was never")
                    .hasMessageContaining("Probe$Here.leak"));
    assertThat(LeakingAndFailing.SERVER.isRunning()).isFalse();
  }

  static class Broken implements ServerSetup {
    @Override
    public void configure(RpcServer.Builder server) throws IOException {
      throw new IOException("no such key file");
    }
  }

  @Test
  void saysWhyItDidNotStart() {
    assertThatThrownBy(ForkedServer.of(Broken.class)::start)
        .hasMessageStartingWith("The forked server exited with status 1. It printed:")
        .hasMessageContaining("java.io.IOException: no such key file");
  }

  /** Forks a server and pauses it, and then dies with no chance to clean up. */
  static class DyingParent {
    public static void main(String[] args) {
      ForkedServer server = ForkedServer.of(Probe.Setup.class).start();
      server.pause();
      System.out.println(server.port());
      Runtime.getRuntime().halt(0);
    }
  }

  @Test
  void leavesNoOrphanEvenWhenPaused(@TempDir Path folder) throws IOException {
    Process parent =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                DyingParent.class.getName())
            .start();
    int port = Integer.parseInt(parent.inputReader(UTF_8).readLine());

    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                    .isInstanceOf(ConnectException.class));
  }
}
