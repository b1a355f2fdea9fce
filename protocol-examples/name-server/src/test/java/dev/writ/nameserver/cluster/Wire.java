package dev.writ.nameserver.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Forwards a port of another loopback address to the same port of 127.0.0.1, unless it is down. */
final class Wire implements AutoCloseable {
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile CompletableFuture<Void> up = CompletableFuture.completedFuture(null);

  Wire(String host, int port) throws IOException {
    listener = new ServerSocket(port, 50, InetAddress.getByName(host));
    threads.execute(this::accept);
  }

  /** Delivers nothing and tells nobody, as a partition does. */
  void down() {
    up = up.isDone() ? new CompletableFuture<>() : up;
  }

  void up() {
    up.complete(null);
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket from = listener.accept();
        threads.execute(() -> forward(from));
      } catch (IOException closed) {
        // The loop ends.
      }
    }
  }

  private void forward(Socket from) {
    try (from;
        Socket to = new Socket(InetAddress.getLoopbackAddress(), listener.getLocalPort())) {
      threads.execute(() -> pump(to, from));
      pump(from, to);
    } catch (IOException memberDown) {
      // The caller is hung up on.
    }
  }

  private void pump(Socket from, Socket to) {
    byte[] buffer = new byte[16 * 1024];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        up.join();
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException hungUp) {
      // Both ends are closed.
    }
  }

  @Override
  public void close() throws IOException {
    up();
    listener.close();
    threads.shutdown();
  }
}
