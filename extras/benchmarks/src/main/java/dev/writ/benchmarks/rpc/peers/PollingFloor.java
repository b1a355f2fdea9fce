package dev.writ.benchmarks.rpc.peers;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Shape;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The least that a call on one shared connection can cost. There is no serialization, and nobody
 * sleeps while calls flow: whichever caller gets the connection writes and reads for all, and the
 * server answers on the thread that read. Each side copies a message into a new array, as an RPC
 * framework must. It keeps its cores busy, so it is a floor for an idle host and not a design.
 */
public final class PollingFloor implements Framework {
  /** After this the server sleeps, or it would take a core from the peer whose turn it is. */
  private static final long LONGEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  @Override
  public Server serve(Condition condition) throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open().bind(Framework.address(0));
    new Thread(() -> acceptUntilClosed(listener), "acceptor").start();
    return new Server(listener.socket().getLocalPort(), listener);
  }

  /** Starts a thread that answers until the pipe ends, and then closes it. */
  static Thread serve(Pipe pipe) {
    Thread echo = new Thread(() -> echoUntilClosed(new PolledConnection(pipe)), "echo");
    echo.start();
    return echo;
  }

  private static void acceptUntilClosed(ServerSocketChannel listener) {
    try {
      while (true) {
        serve(Pipe.of(listener.accept()));
      }
    } catch (IOException closed) {
      // The cell is over.
    }
  }

  private static void echoUntilClosed(PolledConnection connection) {
    Consumer<byte[]> echo = connection::send;
    try (connection) {
      long lastRead = System.nanoTime();
      while (true) {
        if (connection.poll(echo)) {
          lastRead = System.nanoTime();
        } else if (System.nanoTime() - lastRead < LONGEST_POLL_NANOS) {
          letOthersRun();
        } else {
          connection.sleepUntilReady();
        }
      }
    } catch (IOException closed) {
      // The cell is over.
    }
  }

  @Override
  public Client connect(int port, Condition condition) throws IOException {
    return connect(Pipe.of(SocketChannel.open(Framework.address(port))));
  }

  static Client connect(Pipe pipe) {
    return new PollingClient(new PolledConnection(pipe));
  }

  @SuppressWarnings("ThreadPriorityCheck") // Waiting without sleeping is what this peer measures.
  private static void letOthersRun() {
    Thread.yield();
  }

  private static final class Call {
    final byte[] request;
    volatile byte @Nullable [] reply;

    Call(byte[] request) {
      this.request = request;
    }
  }

  /** The holder of {@code polling} owns the connection and the calls that were sent. */
  private static final class PollingClient implements Client {
    private final Frames frames = new Frames();
    private final Queue<Call> posted = new ConcurrentLinkedQueue<>();
    private final Lock polling = new ReentrantLock();
    private final PolledConnection connection;
    private final Queue<Call> sent = new ArrayDeque<>();

    PollingClient(PolledConnection connection) {
      this.connection = connection;
    }

    @Override
    public Caller caller(Shape shape) {
      return request -> {
        byte[] frame = frames.of(shape, request);
        byte[] reply = exchange(frame);
        return Arrays.equals(frame, reply) ? request : reply;
      };
    }

    @Override
    public void close() throws IOException {
      connection.close();
    }

    private byte[] exchange(byte[] request) throws IOException {
      Call call = new Call(request);
      posted.add(call);
      while (true) {
        pollUnlessAnotherDoes();
        byte[] reply = call.reply;
        if (reply != null) {
          return reply;
        }
        letOthersRun();
      }
    }

    private void pollUnlessAnotherDoes() throws IOException {
      if (polling.tryLock()) {
        try {
          for (Call call = posted.poll(); call != null; call = posted.poll()) {
            connection.send(call.request);
            sent.add(call);
          }
          connection.poll(reply -> sent.remove().reply = reply);
        } finally {
          polling.unlock();
        }
      }
    }
  }
}
