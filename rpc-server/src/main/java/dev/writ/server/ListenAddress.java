package dev.writ.server;

import com.google.common.net.HostAndPort;
import dev.writ.internal.ring.ServerSharing;
import dev.writ.internal.threads.IoLoops;
import dev.writ.internal.transport.UnixListener;
import dev.writ.internal.wire.UnixTargets;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/** Where a server listens. */
sealed interface ListenAddress {
  /** Checks that the address may be used, and starts accepting connections there. */
  Listening listen(ServerBootstrap bootstrap, boolean mayBePublic) throws IOException;

  String target();

  int port();

  /**
   * An address that is bound.
   *
   * @param address as clients need it
   * @param stop stops listening, and waits for that
   */
  record Listening(ListenAddress address, Runnable stop) {}

  record Tcp(String host, int port) implements ListenAddress {
    @Override
    public Listening listen(ServerBootstrap bootstrap, boolean mayBePublic) throws IOException {
      InetAddress address = InetAddress.getByName(host);
      if (!address.isLoopbackAddress() && !mayBePublic) {
        throw new IllegalStateException(
            host
                + " is not a loopback address, so anyone who can reach it could call this server. Bind to 127.0.0.1, demand authentication with security(...), or accept that with insecure().");
      }
      ChannelFactory<ServerChannel> factory = IoLoops::newTcpListener;
      Channel listener =
          bootstrap.channelFactory(factory).bind(address, port).syncUninterruptibly().channel();
      return new Listening(
          new Tcp(
              address.isAnyLocalAddress() ? InetAddress.getLocalHost().getHostName() : host,
              ((InetSocketAddress) listener.localAddress()).getPort()),
          () -> listener.close().awaitUninterruptibly());
    }

    @Override
    public String target() {
      return HostAndPort.fromParts(host, port).toString();
    }
  }

  record Unix(Path path) implements ListenAddress {
    @Override
    public Listening listen(ServerBootstrap bootstrap, boolean mayBePublic) throws IOException {
      UnixListener listener = UnixListener.bind(path);
      ServerSharing.allowAt(path, bootstrap);
      ChannelFactory<ServerChannel> factory = listener::channel;
      // Clients may be waiting already, and must not be accepted before the pipeline is complete.
      bootstrap.channelFactory(factory).option(ChannelOption.AUTO_READ, false);
      Channel channel = bootstrap.register().syncUninterruptibly().channel();
      channel.eventLoop().execute(() -> channel.config().setAutoRead(true));
      return new Listening(this, listener::close);
    }

    @Override
    public String target() {
      return UnixTargets.of(path);
    }

    @Override
    public int port() {
      throw new IllegalStateException("A server at " + target() + " has no port. Use target().");
    }
  }
}
