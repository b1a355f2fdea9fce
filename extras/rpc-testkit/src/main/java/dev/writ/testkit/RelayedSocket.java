package dev.writ.testkit;

import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** One end of a relayed connection. One thread may read while another writes. */
sealed interface RelayedSocket extends Closeable {
  static RelayedSocket toConnectTo(SocketAddress server) throws IOException {
    return server instanceof UnixDomainSocketAddress
        ? new Unix(SocketChannel.open(StandardProtocolFamily.UNIX))
        : Tcp.of(new Socket());
  }

  void connect(SocketAddress server) throws IOException;

  int read(byte[] buffer) throws IOException;

  void write(byte[] bytes, int from, int length) throws IOException;

  void shutdownOutput() throws IOException;

  record Tcp(Socket socket) implements RelayedSocket {
    static Tcp of(Socket socket) throws IOException {
      socket.setTcpNoDelay(true);
      return new Tcp(socket);
    }

    @Override
    public void connect(SocketAddress server) throws IOException {
      socket.connect(server);
    }

    @Override
    public int read(byte[] buffer) throws IOException {
      return socket.getInputStream().read(buffer);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      socket.getOutputStream().write(bytes, from, length);
    }

    @Override
    public void shutdownOutput() throws IOException {
      socket.shutdownOutput();
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }

  record Unix(SocketChannel socket) implements RelayedSocket {
    @Override
    public void connect(SocketAddress server) throws IOException {
      socket.connect(server);
    }

    @Override
    public int read(byte[] buffer) throws IOException {
      return socket.read(ByteBuffer.wrap(buffer));
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      socket.write(ByteBuffer.wrap(bytes, from, length));
    }

    @Override
    public void shutdownOutput() throws IOException {
      socket.shutdownOutput();
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }
}
