package dev.writ.benchmarks.rpc.peers;

import com.google.common.io.Closer;
import com.google.common.primitives.Ints;
import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Payload;
import dev.writ.benchmarks.rpc.load.Shape;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Predicate;

/**
 * What the sockets alone allow: one blocking socket and one server thread per caller, and no
 * serialization. Each value is encoded once, and the server returns the frame as it came.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer is allocated here.
public final class PlainSockets implements Framework {
  private static final int BACKLOG = 1024;

  private final Frames frames = new Frames();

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
      PushbackInputStream in = new PushbackInputStream(socket.getInputStream(), Integer.BYTES);
      int firstLength = new DataInputStream(in).readInt();
      if (firstLength == SocketStreams.REQUEST) {
        SocketStreams.send(new DataInputStream(in), socket.getOutputStream());
        return;
      }
      in.unread(Ints.toByteArray(firstLength));
      FrameReader requests = new FrameReader(in);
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
        FrameReader replies = new FrameReader(socket.getInputStream());
        return request -> {
          byte[] frame = frames.of(shape, request);
          socket.getOutputStream().write(frame);
          ByteBuffer reply = replies.next();
          boolean same = Arrays.equals(frame, 0, frame.length, reply.array(), 0, reply.position());
          return same ? request : reply;
        };
      }

      @Override
      public void stream(Payload payload, int items, Predicate<Object> receiver)
          throws IOException {
        SocketStreams.receive(port, payload, items, receiver);
      }

      @Override
      public void close() throws IOException {
        sockets.close();
      }
    };
  }

  /** Reads frames that start with their whole length. Only one is ever on its way. */
  private static final class FrameReader {
    private final InputStream in;
    private ByteBuffer buffer = ByteBuffer.allocate(256);

    FrameReader(InputStream in) {
      this.in = in;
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
