package dev.writ.tests.faults;

import dev.writ.client.RpcClient;
import dev.writ.testkit.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What a real client and server said to each other in one step, to say again on a plain socket. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Recording(byte[] sent, int answerBytes) {
  /** The first step includes the handshake. */
  @SafeVarargs
  static List<Recording> of(Wire wire, TestServer server, Consumer<Desk>... steps)
      throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    ByteArrayOutputStream answered = new ByteArrayOutputStream();
    List<Recording> recordings = new ArrayList<>();
    try (ServerSocket listener = new ServerSocket(0, 1, loopback);
        Socket upstream = new Socket(loopback, server.port());
        RpcClient client = RpcClient.builder().build()) {
      new Thread(
              () -> {
                try (Socket accepted = listener.accept()) {
                  new Thread(() -> copy(upstream, accepted, answered)).start();
                  copy(accepted, upstream, sent);
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              })
          .start();
      Desk desk = client.proxy(Desk.class, wire.target("127.0.0.1:" + listener.getLocalPort()));
      for (Consumer<Desk> step : steps) {
        step.accept(desk);
        recordings.add(new Recording(sent.toByteArray(), answered.size()));
        sent.reset();
        answered.reset();
      }
    }
    return recordings;
  }

  private static void copy(Socket from, Socket to, ByteArrayOutputStream record) {
    byte[] buffer = new byte[1 << 16];
    try {
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        record.write(buffer, 0, count);
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException closed) {
      // The recording is over.
    }
  }

  /** Returns the answer. */
  byte[] replayOn(Socket socket) throws IOException {
    socket.getOutputStream().write(sent);
    return socket.getInputStream().readNBytes(answerBytes);
  }
}
