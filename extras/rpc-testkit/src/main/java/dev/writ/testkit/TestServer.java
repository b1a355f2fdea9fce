package dev.writ.testkit;

import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A server under test, which keeps its port and its target through restarts.
 *
 * <p>In a field marked {@code @RegisterExtension} it starts and closes by itself: once for the
 * class if the field is static, and else for each test. Each test finds it running, whatever the
 * one before did to it. Elsewhere, call {@link #start()} and {@link #close()}.
 *
 * <p>Any thread may use it; its state is guarded by {@code this}.
 */
public abstract sealed class TestServer
    implements BeforeAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        AfterAllCallback,
        AutoCloseable
    permits LocalServer, ForkedServer {

  /** Where a server listens. */
  record Address(int port, String target) {
    static Address of(RpcServer server, @Nullable Path socket) {
      return new Address(server.port(), server.targets().get(socket == null ? 0 : 1));
    }
  }

  private volatile @Nullable Address address;
  private @Nullable Path socket;
  private @Nullable RpcClient client;

  /** The class or test that started this server, and at whose end it closes. */
  private @Nullable ExtensionContext owner;

  TestServer() {
    if (Boolean.getBoolean("writ.testkit.unixSockets")) {
      socket = newSocketPath();
    }
  }

  /**
   * From the next start on, it also listens on a Unix domain socket, which is then its {@link
   * #target}. The system property {@code writ.testkit.unixSockets} does this for all servers.
   */
  public synchronized TestServer onUnixSocket() {
    if (socket == null) {
      socket = newSocketPath();
    }
    return this;
  }

  /** The name is short, since a socket's path may have only about 100 bytes. */
  private static Path newSocketPath() {
    String name = "writ-" + Long.toHexString(new SecureRandom().nextLong()) + ".sock";
    return Path.of(System.getProperty("java.io.tmpdir"), name);
  }

  /** Returns once the server accepts calls. Does nothing if it is running. */
  public synchronized TestServer start() {
    if (!isRunning()) {
      Address previous = address;
      address = launch(previous == null ? 0 : previous.port(), socket);
    }
    return this;
  }

  public abstract boolean isRunning();

  /** Lets the server finish the calls that it has accepted, and returns when it has stopped. */
  public abstract void stop();

  /** Stops the server if it is running, and starts a new one on the same port. */
  public void restart() {
    stop();
    start();
  }

  public String target() {
    return address().target();
  }

  public int port() {
    return address().port();
  }

  /** A proxy from a client with default settings, which is closed with this server. */
  public synchronized <T> T proxy(Class<T> protocol) {
    if (client == null) {
      client = RpcClient.builder().build();
    }
    return client.proxy(protocol, target());
  }

  @Override
  public synchronized void close() {
    closeClient();
    try {
      dispose();
    } finally {
      if (socket != null) {
        boolean unused = socket.toFile().delete(); // A server that did not drain leaves it.
      }
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    startFor(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    startFor(context);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    closeIfOwnedBy(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    closeIfOwnedBy(context);
  }

  abstract Address launch(int port, @Nullable Path socket);

  abstract void dispose();

  final synchronized boolean isExtension() {
    return owner != null;
  }

  static RpcServer serve(ServerSetup setup, int port, @Nullable Path socket) throws Exception {
    RpcServer.Builder builder = RpcServer.builder().bind("127.0.0.1", port);
    if (socket != null) {
      builder.alsoBind(socket);
    }
    setup.configure(builder);
    RpcServer server = builder.start();
    try {
      setup.started(server);
      return server;
    } catch (Exception e) {
      server.close();
      throw e;
    }
  }

  private Address address() {
    Address known = address;
    if (known == null) {
      throw new IllegalStateException(
          "The server has not been started. Call start(), or mark its field @RegisterExtension.");
    }
    return known;
  }

  private synchronized void startFor(ExtensionContext context) {
    if (owner == null) {
      owner = context;
    }
    start();
  }

  private synchronized void closeIfOwnedBy(ExtensionContext context) {
    if (context.equals(owner)) {
      try {
        close();
      } finally {
        owner = null;
      }
    }
  }

  private void closeClient() {
    if (client != null) {
      client.close();
      client = null;
    }
  }
}
