package dev.writ.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Sits on one connection, where it reads all, can slow it, and can change what the client sends.
 */
@SuppressWarnings("JdkObsolete") // The buffers are shared between threads.
public final class Tap implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  public final StringBuffer fromClient = new StringBuffer();
  public final StringBuffer fromServer = new StringBuffer();

  /** Gets bytes as Latin-1 text. */
  public volatile UnaryOperator<String> change = UnaryOperator.identity();

  /** If set, each whole KiB waits for a permit. What is shorter passes freely. */
  public volatile Semaphore permits;

  public Tap(int serverPort) throws IOException {
    new Thread(() -> relay(serverPort)).start();
  }

  /** All that a client sends to an open server, from its first byte, to make one call. */
  public static <T> String record(Wire wire, Class<T> protocol, T served, Consumer<T> call)
      throws IOException {
    try (RpcServer server = RpcServer.builder().serve(protocol, served).start();
        Tap tap = new Tap(server.port());
        RpcClient client = RpcClient.builder().build()) {
      call.accept(client.proxy(protocol, wire.target(tap.port())));
      return tap.fromClient.toString();
    }
  }

  public int port() {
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

  private void copy(Socket from, Socket to, StringBuffer seen, UnaryOperator<String> change) {
    byte[] buffer = new byte[1 << 16];
    try {
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        String bytes = new String(buffer, 0, count, ISO_8859_1);
        seen.append(bytes);
        deliver(change.apply(bytes), to);
      }
      to.shutdownOutput();
    } catch (IOException closed) {
      // The other direction has ended.
    }
  }

  private void deliver(String bytes, Socket to) throws IOException {
    for (String piece :
        permits == null ? List.of(bytes) : Splitter.fixedLength(1024).split(bytes)) {
      if (permits != null && piece.length() == 1024) {
        permits.acquireUninterruptibly();
      }
      Raw.send(to, piece);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
