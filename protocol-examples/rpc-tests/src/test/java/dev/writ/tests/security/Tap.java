package dev.writ.tests.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.UnaryOperator;

/** Sits on one connection, where it reads all and can change what the client sends. */
@SuppressWarnings("JdkObsolete") // The buffers are shared between threads.
final class Tap implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  final StringBuffer fromClient = new StringBuffer();
  final StringBuffer fromServer = new StringBuffer();

  /** Gets bytes as Latin-1 text. */
  volatile UnaryOperator<String> change = UnaryOperator.identity();

  Tap(int serverPort) throws IOException {
    new Thread(() -> relay(serverPort)).start();
  }

  int port() {
    return listener.getLocalPort();
  }

  private void relay(int serverPort) {
    try (Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      new Thread(() -> copy(client, server, fromClient, bytes -> change.apply(bytes))).start();
      copy(server, client, fromServer, UnaryOperator.identity());
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private static void copy(
      Socket from, Socket to, StringBuffer seen, UnaryOperator<String> change) {
    byte[] buffer = new byte[1 << 16];
    try {
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        String bytes = new String(buffer, 0, count, ISO_8859_1);
        seen.append(bytes);
        to.getOutputStream().write(change.apply(bytes).getBytes(ISO_8859_1));
      }
      to.shutdownOutput();
    } catch (IOException closed) {
      // The other direction has ended.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
