package dev.writ.benchmarks.rpc.peers;

import com.google.common.collect.MapMaker;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.io.Closer;
import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Shape;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ConcurrentMap;

/**
 * What the sockets alone allow: one blocking socket and one server thread per caller, and no
 * serialization. Each value is encoded once, and the server returns the frame as it came.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer is allocated here.
public final class PlainSockets implements Framework {
  private static final int BACKLOG = 1024;

  /** Keyed by identity. */
  private final ConcurrentMap<Object, byte[]> frames = new MapMaker().weakKeys().makeMap();

  @Override
  public Server serve(Condition condition) throws IOException {
    ServerSocket listener = new ServerSocket();
    listener.bind(Framework.address(0), BACKLOG);
    new Thread(() -> acceptUntilClosed(listener, condition), "acceptor").start();
    return new Server(listener.getLocalPort(), listener);
  }

  private static void acceptUntilClosed(ServerSocket listener, Condition condition) {
    try {
      while (true) {
        Socket socket = listener.accept();
        new Thread(() -> echoUntilClosed(socket, condition), "echo").start();
      }
    } catch (IOException closed) {
      // The cell is over.
    }
  }

  private static void echoUntilClosed(Socket socket, Condition condition) {
    try (socket) {
      socket.setTcpNoDelay(true);
      FrameReader requests = new FrameReader(socket);
      while (true) {
        ByteBuffer frame = condition.handle(requests.next());
        socket.getOutputStream().write(frame.array(), 0, frame.position());
      }
    } catch (IOException closed) {
      // The cell is over.
    }
  }

  @Override
  public Client connect(int port, Condition condition) {
    Closer sockets = Closer.create();
    return new Client() {
      @Override
      public Caller caller(Shape shape) throws IOException {
        Socket socket = sockets.register(new Socket());
        socket.setTcpNoDelay(true);
        socket.connect(Framework.address(port));
        FrameReader replies = new FrameReader(socket);
        return request -> {
          byte[] frame = frameOf(shape, request);
          socket.getOutputStream().write(frame);
          ByteBuffer reply = replies.next();
          boolean same = Arrays.equals(frame, 0, frame.length, reply.array(), 0, reply.position());
          return same ? request : reply;
        };
      }

      @Override
      public void close() throws IOException {
        sockets.close();
      }
    };
  }

  private byte[] frameOf(Shape shape, Object value) throws IOException {
    byte[] frame = frames.get(value);
    if (frame == null) {
      ByteArrayDataOutput out = ByteStreams.newDataOutput();
      out.writeInt(0);
      new HandWritten(shape, value) {}.write(out);
      frame = out.toByteArray();
      ByteBuffer.wrap(frame).putInt(frame.length);
      frames.put(value, frame);
    }
    return frame;
  }

  /** Reads frames that start with their whole length. Only one is ever on its way. */
  private static final class FrameReader {
    private final InputStream in;
    private ByteBuffer buffer = ByteBuffer.allocate(256);

    FrameReader(Socket socket) throws IOException {
      this.in = socket.getInputStream();
    }

    ByteBuffer next() throws IOException {
      buffer.clear();
      fillTo(Integer.BYTES);
      int length = buffer.getInt(0);
      if (length > buffer.capacity()) {
        buffer = ByteBuffer.allocate(length).put(buffer.flip());
      }
      fillTo(length);
      return buffer;
    }

    private void fillTo(int length) throws IOException {
      while (buffer.position() < length) {
        int read = in.read(buffer.array(), buffer.position(), buffer.remaining());
        if (read < 0) {
          throw new EOFException();
        }
        buffer.position(buffer.position() + read);
      }
    }
  }
}
