package dev.writ.testkit;

import static com.google.common.base.Throwables.throwIfUnchecked;

import dev.writ.server.RpcServer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A server in the test's own JVM, reached over a real socket. */
public final class LocalServer extends TestServer {
  private final ServerSetup setup;
  private final AtomicReference<@Nullable RpcServer> running = new AtomicReference<>();

  private LocalServer(ServerSetup setup) {
    this.setup = setup;
  }

  public static LocalServer of(ServerSetup setup) {
    return new LocalServer(setup);
  }

  public static <T> LocalServer serving(Class<T> protocol, T implementation) {
    return of(server -> server.serve(protocol, implementation));
  }

  @Override
  public synchronized LocalServer onUnixSocket() {
    super.onUnixSocket();
    return this;
  }

  @Override
  public synchronized LocalServer start() {
    super.start();
    return this;
  }

  @Override
  public boolean isRunning() {
    return running.get() != null;
  }

  @Override
  public void stop() {
    RpcServer server = running.getAndSet(null);
    if (server != null) {
      server.close();
    }
  }

  @Override
  Address launch(int port, @Nullable Path socket) {
    try {
      RpcServer server = serve(setup, port, socket);
      running.set(server);
      return Address.of(server, socket);
    } catch (Exception e) {
      throwIfUnchecked(e);
      throw new IllegalStateException("The server did not start: " + e, e);
    }
  }

  @Override
  void dispose() {
    stop();
  }
}
