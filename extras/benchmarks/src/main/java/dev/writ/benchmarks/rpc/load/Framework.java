package dev.writ.benchmarks.rpc.load;

import com.google.common.net.InetAddresses;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An RPC framework as the benchmark sees it: an echo server and its client. */
public interface Framework {
  String HOST = "127.0.0.1";

  /** The largest message that any cell sends, with room to spare. */
  int MAX_MESSAGE_BYTES = 64 << 20;

  /** The payloads that a stream can carry. */
  List<Payload> STREAMED = List.of(Payload.SMALL, Payload.KIB_64);

  static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddresses.forString(HOST), port);
  }

  /** Listens on a free port of {@link #HOST}, and answers through {@link Condition#handle}. */
  Server serve(Condition condition) throws Exception;

  /** A client that shares no connection with another. */
  Client connect(int port, Condition condition) throws Exception;

  /** A running server. */
  record Server(int port, AutoCloseable stop) {}

  /** A client, which decides itself which of its callers share a connection. */
  interface Client extends AutoCloseable {
    /** A blocking echo for the use of one thread. */
    Caller caller(Shape shape) throws Exception;

    /** An echo that does not wait for its reply, for any thread. */
    default AsyncCaller asyncCaller(Shape shape) {
      throw new UnsupportedOperationException("no asynchronous calls");
    }

    /**
     * Has the server stream the samples of one of {@link #STREAMED} in turn. It waits for the end,
     * or cancels the rest once the receiver returns false.
     */
    default void stream(Payload payload, int items, Predicate<Object> receiver) throws Exception {
      throw new UnsupportedOperationException("no streams");
    }
  }

  /** Sends a value and returns the reply. */
  interface Caller {
    Object echo(Object request) throws Exception;
  }

  /** Sends a value and later passes on the reply or the failure. */
  interface AsyncCaller {
    void echo(Object request, BiConsumer<Object, @Nullable Throwable> done);
  }
}
