package dev.writ.testkit;

import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static dev.writ.testkit.Relay.Direction.TO_SERVER;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RelayTest {
  private static final InetAddress LOOPBACK = InetAddresses.forString("127.0.0.1");

  private ServerSocket listener;
  private Relay relay;
  private Socket client;
  private Socket server;

  @BeforeEach
  void start() throws IOException {
    listener = new ServerSocket(0, 10, LOOPBACK);
    relay = Relay.to("127.0.0.1:" + listener.getLocalPort());
    connect();
  }

  @AfterEach
  void stop() throws IOException {
    disconnect();
    relay.close();
    listener.close();
  }

  @Test
  void carriesMoreThanItQueuesAndPassesOnAHalfClose() throws Exception {
    byte[] sent = new byte[3 << 20];
    new Random(1).nextBytes(sent);
    FutureTask<byte[]> received = new FutureTask<>(server.getInputStream()::readAllBytes);
    Daemons.start("reader", received);

    client.getOutputStream().write(sent);
    client.shutdownOutput();

    assertThat(received.get()).isEqualTo(sent);
    send(server, "done");
    server.close();
    assertThat(rest(client)).isEqualTo("done");
    assertThat(relay.delivered(TO_SERVER)).isEqualTo(sent.length);
    await().until(() -> relay.openConnections() == 0);
  }

  @Test
  void listensWhereItIsToldButOnlyOnLoopback() throws IOException {
    String target = "127.0.0.1:" + listener.getLocalPort();
    InetSocketAddress at = new InetSocketAddress("127.0.0.2", listener.getLocalPort());
    try (Relay beside = Relay.to(target, at);
        Socket from = new Socket(at.getAddress(), at.getPort());
        Socket to = listener.accept()) {
      send(from, "here");
      assertThat(next(to, 4)).isEqualTo("here");
      assertThat(beside.target()).isEqualTo("127.0.0.2:" + at.getPort());
    }
    assertThatThrownBy(() -> Relay.to(target, new InetSocketAddress(0)))
        .hasMessageContaining("listens on loopback");
  }

  @Test
  void delays() throws IOException {
    relay.delay(TO_CLIENT, Duration.ofMillis(80));
    long start = System.nanoTime();

    send(server, "late");

    assertThat(next(client, 4)).isEqualTo("late");
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(79));
  }

  @Test
  void splitsWithoutLosingOrReordering() throws IOException {
    String text = "0123456789".repeat(100);
    relay.split(TO_SERVER, 3);

    send(client, text);

    assertThat(next(server, text.length())).isEqualTo(text);
  }

  @Test
  void admitsOneSegmentAtATime() throws InterruptedException {
    Faults faults = new Faults();
    faults.split(3);

    assertThat(faults.admit(10)).isEqualTo(3);
    assertThat(faults.admit(2)).isEqualTo(2);
  }

  @Test
  void cutsOnceAfterExactlyTheGivenBytes() throws IOException {
    send(client, "before");
    assertThat(next(server, 6)).isEqualTo("before");
    relay.cutAfter(TO_SERVER, 4);

    send(client, "abcdefgh");

    assertThat(rest(server)).isEqualTo("abcd");
    assertThat(rest(client)).isEmpty();
    assertNewConnectionWorks();
  }

  @Test
  void losesTheReplyButNotTheRequest() throws IOException {
    relay.cutAfter(TO_CLIENT, 0);

    send(client, "request");
    assertThat(next(server, 7)).isEqualTo("request");
    send(server, "reply");

    assertThat(rest(client)).isEmpty();
  }

  @Test
  void cutsNow() throws IOException {
    relay.cut();

    assertThat(rest(client)).isEmpty();
    assertThat(rest(server)).isEmpty();
    assertThat(relay.openConnections()).isZero();
    assertNewConnectionWorks();
    assertThat(relay.acceptedConnections()).isEqualTo(2);
  }

  @Test
  void holdsUntilHealed() throws IOException {
    relay.hold(TO_SERVER);
    send(client, "held");
    assertSilent(server);

    relay.heal();

    assertThat(next(server, 4)).isEqualTo("held");
  }

  @Test
  void neverDeliversAStreamWithAHole() throws IOException {
    relay.drop(TO_SERVER);
    // More than the sockets and the relay can buffer, so some is lost before this returns.
    client.getOutputStream().write(new byte[64 << 20]);
    send(server, "other way");
    assertThat(next(client, 9)).isEqualTo("other way");

    relay.heal();
    send(client, "after the hole");
    client.shutdownOutput();

    assertSilent(server);
    assertNewConnectionWorks();
  }

  @Test
  void hangsUpWhenTheServerIsDown() throws IOException {
    listener.close();

    try (Socket another = new Socket(LOOPBACK, relay.port())) {
      assertThat(rest(another)).isEmpty();
    }
  }

  @Test
  void keepsTheScheme() throws IOException {
    try (Relay hadoop = Relay.to("hadoop://127.0.0.1:" + listener.getLocalPort())) {
      assertThat(hadoop.target()).isEqualTo("hadoop://127.0.0.1:" + hadoop.port());
    }
  }

  @Test
  void refusesATargetWithoutAPort() {
    assertThatThrownBy(() -> Relay.to("example.com"))
        .hasMessage("A relay needs one host:port, but was given example.com");
  }

  private void connect() throws IOException {
    client = new Socket(LOOPBACK, relay.port());
    server = listener.accept();
    client.setSoTimeout(20_000);
    server.setSoTimeout(20_000);
  }

  private void disconnect() throws IOException {
    client.close();
    server.close();
  }

  private void assertNewConnectionWorks() throws IOException {
    disconnect();
    connect();
    send(client, "again and again");
    assertThat(next(server, 15)).isEqualTo("again and again");
  }

  private static void assertSilent(Socket socket) throws IOException {
    socket.setSoTimeout(100);
    assertThatThrownBy(socket.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
    socket.setSoTimeout(20_000);
  }

  private static void send(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(US_ASCII));
  }

  private static String next(Socket socket, int length) throws IOException {
    return new String(socket.getInputStream().readNBytes(length), US_ASCII);
  }

  private static String rest(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), US_ASCII);
  }
}
