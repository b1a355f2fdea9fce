package dev.writ.tests.faults;

import static dev.writ.tests.Expect.eventually;
import static dev.writ.tests.Rings.PID;
import static dev.writ.tests.Rings.awaitNoRings;
import static dev.writ.tests.Rings.callUntilShared;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.io.ByteStreams;
import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import dev.writ.tests.Expect;
import dev.writ.tests.ManualClock;
import dev.writ.tests.Rings;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a connection shares memory. The clock stands still, so any 200 calls make it busy. */
@EnabledOnOs(OS.LINUX)
@DisabledIfSystemProperty(named = "writ.sharing.always", matches = "true")
class SharedMemoryTest {

  interface Echo {
    byte[] echo(byte[] bytes);
  }

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  private final ManualClock clock = rig.useManualClock();

  private RpcServer serve(int mostShared) throws IOException {
    return rig.keep(
        clock
            .installIn(RpcServer.builder())
            .alsoBind(folder.resolve("s"))
            .maxSharedConnections(mostShared)
            .silenceTimeout(ofDays(1))
            .serve(Echo.class, bytes -> bytes)
            .start());
  }

  private Runnable callOf(RpcClient client, String socket, int bytes) {
    Echo echo = client.proxy(Echo.class, "unix://" + folder.resolve(socket));
    return () -> echo(echo, bytes);
  }

  private static void echo(Echo echo, int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    assertThat(echo.echo(bytes)).isEqualTo(bytes);
  }

  /** Each of these calls counts as over a hundred small ones. */
  private static void assertNeverShares(RpcClient client, Echo echo) {
    for (int i = 0; i < 12; i++) {
      echo(echo, 1 << 20);
      assertThat(client.load().sharedConnections()).isZero();
    }
  }

  private void beQuiet(RpcClient client) {
    eventually(
        () -> {
          clock.advance(ofSeconds(1));
          assertThat(client.load().sharedConnections()).isZero();
        });
  }

  @Test
  void aConnectionSharesWhileItIsBusyAndNoLonger() throws IOException {
    RpcServer server = serve(1);
    RpcClient client = rig.client();
    Runnable small = callOf(client, "s", 10);
    small.run();
    assertThat(Rings.filesOf(PID)).isEmpty();

    callUntilShared(client, 1, small);
    callOf(client, "s", 3 << 20).run();
    assertThat(server.load().sharedConnections()).isOne();
    assertThat(Rings.mappingsOf(PID)).hasSize(2);

    beQuiet(client);
    awaitNoRings();
    assertThat(server.load().sharedConnections()).isZero();

    callUntilShared(client, 1, callOf(client, "s", 100_000));
    assertThat(server.load().connections()).isOne();
    client.close();
    awaitNoRings();
  }

  @Test
  void aThousandCallsASecondStayOnTheSocket() throws IOException {
    serve(1);
    RpcClient client = rig.client();
    Runnable call = callOf(client, "s", 10);
    for (int i = 1; i <= 450; i++) {
      call.run();
      if (i % 50 == 0) {
        clock.advance(ofSeconds(1).dividedBy(20));
      }
    }
    assertThat(Rings.filesOf(PID)).isEmpty();
  }

  @Test
  void callsGoOnUnharmedWhileTheirConnectionMovesBackAndForth() throws IOException {
    serve(1);
    RpcClient client = rig.client(builder -> builder.deadline(ofDays(1)).silenceTimeout(ofDays(1)));
    AtomicBoolean over = new AtomicBoolean();
    CompletableFuture<?> callers =
        CompletableFuture.allOf(
            repeat(callOf(client, "s", 10), over), repeat(callOf(client, "s", 900_000), over));
    for (int i = 0; i < Scale.pick(8, 500); i++) {
      eventually(() -> assertThat(client.load().sharedConnections()).isOne());
      // Of several seconds that pass at once, the later ones have had few calls.
      while (client.load().sharedConnections() > 0 && !callers.isDone()) {
        clock.advance(ofSeconds(1));
      }
    }
    over.set(true);
    assertThat(callers).succeedsWithin(Expect.PATIENCE);
  }

  private static CompletableFuture<Void> repeat(Runnable call, AtomicBoolean over) {
    return CompletableFuture.runAsync(
        () -> {
          while (!over.get()) {
            call.run();
          }
        });
  }

  @Test
  void aConnectionBeyondTheServersBoundWaitsForAnotherToGoQuiet() throws IOException {
    RpcServer server = serve(1);
    RpcClient first = rig.client();
    RpcClient second = rig.client();
    callUntilShared(first, 1, callOf(first, "s", 100_000));
    assertNeverShares(second, second.proxy(Echo.class, server.targets().get(1)));

    beQuiet(first);
    clock.advance(ofSeconds(1));
    callUntilShared(second, 1, callOf(second, "s", 100_000));
    assertThat(server.load().sharedConnections()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eitherSideCanTurnItOff(boolean onServer) throws IOException {
    RpcServer server = serve(onServer ? 0 : 1);
    RpcClient client = rig.client(builder -> builder.maxSharedConnections(onServer ? 1 : 0));
    assertNeverShares(client, client.proxy(Echo.class, server.targets().get(1)));
    assertThat(Rings.filesOf(PID)).isEmpty();
  }

  @Test
  void aNegativeBoundIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RpcClient.builder().maxSharedConnections(-1))
        .withMessage("maxSharedConnections must not be negative, but was -1");
  }

  @Test
  void tcpNeverShares() throws IOException {
    RpcServer server = serve(1);
    RpcClient client = rig.client();
    assertNeverShares(client, client.proxy(Echo.class, server.target()));
  }

  @Test
  void aSocketThatIsReachedByALinkShares() throws IOException {
    serve(1);
    Files.createSymbolicLink(folder.resolve("link"), folder.resolve("s"));
    RpcClient client = rig.client();
    callUntilShared(client, 1, callOf(client, "link", 100_000));
  }

  @Test
  void aForwarderGoesOnSeeingTheBytesEvenAtTheServersOwnPath() throws IOException {
    RpcServer server = serve(1);
    Path moved = Files.move(folder.resolve("s"), folder.resolve("moved"));
    ServerSocketChannel forwarder = rig.keep(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
    forwarder.bind(UnixDomainSocketAddress.of(folder.resolve("s")));
    RpcClient client = rig.client();
    Echo echo = client.proxy(Echo.class, server.targets().get(1));
    CompletableFuture<Void> calls =
        CompletableFuture.runAsync(() -> assertNeverShares(client, echo));

    try (SocketChannel near = forwarder.accept();
        SocketChannel far = SocketChannel.open(UnixDomainSocketAddress.of(moved))) {
      forward(near, far);
      forward(far, near);
      assertThat(calls).succeedsWithin(Expect.PATIENCE);
    }
  }

  private static void forward(SocketChannel from, SocketChannel to) {
    new Thread(
            () -> {
              try {
                ByteStreams.copy(from, to);
              } catch (IOException closed) {
                // The test is over.
              }
            })
        .start();
  }
}
