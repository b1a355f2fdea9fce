package dev.writ.benchmarks.rpc.peers;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TServerTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/**
 * What {@code TServerSocket} and {@code TSocket} are for TCP. Thrift for Java has no such thing.
 */
final class ThriftUnixSockets extends TServerTransport {
  /** The kernel lowers this to its own limit. */
  private static final int SEND_BUFFER_BYTES = 4 << 20;

  private final Path path;
  private final ServerSocketChannel listener;

  ThriftUnixSockets(Path path) throws IOException {
    this.path = path;
    listener =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(path));
  }

  static TTransport connect(Path path) throws IOException, TTransportException {
    return transportOf(SocketChannel.open(UnixDomainSocketAddress.of(path)));
  }

  /** Buffered as {@code TSocket} is, so that a small frame takes one system call. */
  private static TTransport transportOf(SocketChannel socket)
      throws IOException, TTransportException {
    socket.setOption(StandardSocketOptions.SO_SNDBUF, SEND_BUFFER_BYTES);
    return new TIOStreamTransport(
        new BufferedInputStream(Channels.newInputStream(socket)),
        new BufferedOutputStream(Channels.newOutputStream(socket)));
  }

  @Override
  public void listen() {}

  @Override
  public TTransport accept() throws TTransportException {
    try {
      return transportOf(listener.accept());
    } catch (IOException e) {
      throw new TTransportException(e);
    }
  }

  @Override
  public void interrupt() {
    close();
  }

  @Override
  public void close() {
    try (listener) {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
