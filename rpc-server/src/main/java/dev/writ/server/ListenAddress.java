package dev.writ.server;

import com.google.common.net.HostAndPort;
import dev.writ.internal.transport.IoLoops;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Where a server listens. */
sealed interface ListenAddress {
  /** Checks that the address may be used, and returns it in the form to bind. */
  SocketAddress prepare(boolean mayBePublic) throws IOException;

  /** The address as clients need it, now that it is bound. */
  ListenAddress boundTo(SocketAddress local) throws IOException;

  String target();

  int port();

  record Tcp(String host, int port) implements ListenAddress {
    @Override
    public SocketAddress prepare(boolean mayBePublic) throws IOException {
      InetAddress address = InetAddress.getByName(host);
      if (!address.isLoopbackAddress() && !mayBePublic) {
        throw new IllegalStateException(
            host
                + " is not a loopback address, so anyone who can reach it could call this server. Bind to 127.0.0.1, demand authentication with security(...), or accept that with insecure().");
      }
      return new InetSocketAddress(address, port);
    }

    @Override
    public ListenAddress boundTo(SocketAddress local) throws IOException {
      InetSocketAddress bound = (InetSocketAddress) local;
      return new Tcp(
          bound.getAddress().isAnyLocalAddress() ? InetAddress.getLocalHost().getHostName() : host,
          bound.getPort());
    }

    @Override
    public String target() {
      return HostAndPort.fromParts(host, port).toString();
    }
  }

  record Unix(Path path) implements ListenAddress {
    @Override
    public SocketAddress prepare(boolean mayBePublic) throws IOException {
      // Binding with epoll would replace whatever is there: a file, or a live server's socket.
      if (Files.exists(path)) {
        if (!Files.readAttributes(path, BasicFileAttributes.class).isOther()) {
          throw new BindException("it exists and is not a socket");
        }
        try {
          SocketChannel.open(UnixDomainSocketAddress.of(path)).close();
          throw new BindException("another process is listening there");
        } catch (ConnectException leftBehind) {
          Files.delete(path);
        }
      }
      return IoLoops.unixAddress(path);
    }

    @Override
    public ListenAddress boundTo(SocketAddress local) {
      return this;
    }

    @Override
    public String target() {
      return "unix://" + path;
    }

    @Override
    public int port() {
      throw new IllegalStateException("A server at " + target() + " has no port. Use target().");
    }
  }
}
