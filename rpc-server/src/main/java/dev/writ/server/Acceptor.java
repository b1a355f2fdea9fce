package dev.writ.server;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.base.Time;
import dev.writ.internal.ring.ServerSharing;
import dev.writ.internal.security.HandshakePool;
import dev.writ.internal.threads.IoLoops;
import dev.writ.internal.threads.Unloading;
import dev.writ.internal.wire.ServerWire;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Listens, and keeps each connection until it is closed and its last handler has returned. */
final class Acceptor {
  private final @Nullable HandshakePool handshakes;
  private final IoLoops loops;
  private final Set<ServerConnection> open = ConcurrentHashMap.newKeySet();
  private final Listeners listeners;
  private volatile boolean draining;

  Acceptor(
      List<ListenAddress> wanted,
      boolean mayBePublic,
      @Nullable HandshakePool handshakes,
      List<ServerWire> wires,
      ServerRuntime runtime)
      throws IOException {
    this.handshakes = handshakes;
    loops = IoLoops.ofServer(runtime.clock);
    ChannelInitializer<Channel> initializer =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel channel) {
            accept(channel, wires, runtime);
          }
        };
    try {
      ServerBootstrap bootstrap = new ServerBootstrap().group(loops.group());
      listeners = new Listeners(wanted, bootstrap.childHandler(initializer), mayBePublic);
    } catch (IOException | RuntimeException e) {
      loops.close();
      throw e;
    }
  }

  List<ListenAddress> addresses() {
    return listeners.addresses();
  }

  int connections() {
    return open.size();
  }

  private void accept(Channel channel, List<ServerWire> wires, ServerRuntime runtime) {
    if (channel instanceof SocketChannel tcp) {
      tcp.config().setKeepAlive(true); // Finds the idle clients that have vanished.
    }
    ServerConnection connection = new ServerConnection(channel, wires, runtime, this::remove);
    ServerSharing.install(connection, runtime.sharedConnections);
    channel.pipeline().addLast(connection);
    if (handshakes != null) {
      CallerRights.guard(connection, handshakes);
    }
    open.add(connection);
    if (draining) {
      connection.post(connection.drain::begin);
    }
  }

  private synchronized void remove(ServerConnection connection) {
    open.remove(connection);
    notifyAll();
  }

  /** Stops listening and lets the connections finish. Those left at the deadline are cut. */
  void drain(long deadline) {
    draining = true;
    listeners.stop();
    open.forEach(connection -> connection.post(connection.drain::begin));
    if (!awaitNone(deadline)) {
      open.forEach(connection -> connection.post(connection.drain::terminate));
      awaitNone(Time.now() + SECONDS.toNanos(1));
    }
  }

  private synchronized boolean awaitNone(long deadline) {
    try {
      while (!open.isEmpty() && Time.now() < deadline) {
        NANOSECONDS.timedWait(this, deadline - Time.now());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt(); // An interrupt cuts the drain short.
    }
    return open.isEmpty();
  }

  void close() {
    loops.close();
    if (handshakes != null) {
      handshakes.close();
    }
    Unloading.afterClose();
  }
}
