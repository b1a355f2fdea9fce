package dev.writ.benchmarks.rpc.peers;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Order;
import dev.writ.benchmarks.rpc.load.Payload;
import dev.writ.benchmarks.rpc.load.Purchase;
import dev.writ.benchmarks.rpc.load.Shape;
import dev.writ.benchmarks.rpc.load.Small;
import dev.writ.benchmarks.rpc.peers.Writ.Transport;
import dev.writ.rpc.NonBlocking;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.Predicate;

/** Writ with records and the JDK's collections. */
public final class WritRecords implements Framework {
  /** The protocol. */
  public interface Echo {
    Small small(Small request);

    Order order(Order request);

    List<Order> orders(List<Order> request);

    Purchase purchase(Purchase request);

    byte[] bytes(byte[] request);

    List<String> strings(List<String> request);

    Map<String, Map<String, Long>> maps(Map<String, Map<String, Long>> request);

    long[] longs(long[] request);

    CompletableFuture<Small> smallLater(Small request);

    CompletableFuture<Order> orderLater(Order request);

    Flow.Publisher<Small> stream(int items);

    Flow.Publisher<byte[]> chunks(int items);
  }

  private final Function<Condition, Echo> newHandler;
  private final Transport transport;

  private WritRecords(Function<Condition, Echo> newHandler, Transport transport) {
    this.transport = transport;
    this.newHandler = newHandler;
  }

  /** Handlers that may block, which is the default. */
  public static Framework blocking() {
    return new WritRecords(Handler::new, Transport.TCP);
  }

  public static Framework nonBlocking() {
    return new WritRecords(NonBlockingHandler::new, Transport.TCP);
  }

  public static Framework onUnixSockets() {
    return new WritRecords(Handler::new, Transport.UNIX);
  }

  public static Framework onUnixSocketsWithoutSharing() {
    return new WritRecords(Handler::new, Transport.UNIX_WITHOUT_SHARING);
  }

  @Override
  public Server serve(Condition condition) throws IOException {
    return Writ.serve(Echo.class, newHandler.apply(condition), transport, condition);
  }

  @Override
  public Client connect(int port, Condition condition) throws IOException {
    return new EchoClient(transport, port, condition);
  }

  private static final class EchoClient extends Writ.ProxyClient<Echo> {
    EchoClient(Transport transport, int port, Condition condition) throws IOException {
      super(Echo.class, transport, port, condition);
    }

    @Override
    @SuppressWarnings("unchecked") // A shape stands for its type.
    public Caller caller(Shape shape) {
      return switch (shape) {
        case SMALL -> request -> proxy.small((Small) request);
        case ORDER -> request -> proxy.order((Order) request);
        case ORDERS -> request -> proxy.orders((List<Order>) request);
        case PURCHASE -> request -> proxy.purchase((Purchase) request);
        case BYTES -> request -> proxy.bytes((byte[]) request);
        case STRINGS -> request -> proxy.strings((List<String>) request);
        case MAPS -> request -> proxy.maps((Map<String, Map<String, Long>>) request);
        case LONGS -> request -> proxy.longs((long[]) request);
      };
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback gets any failure.
    public AsyncCaller asyncCaller(Shape shape) {
      return switch (shape) {
        case SMALL -> (request, done) -> proxy.smallLater((Small) request).whenComplete(done);
        case ORDER -> (request, done) -> proxy.orderLater((Order) request).whenComplete(done);
        default -> throw new UnsupportedOperationException("no future of " + shape);
      };
    }

    @Override
    public void stream(Payload payload, int items, Predicate<Object> receiver) {
      switch (payload) {
        case SMALL -> Writ.receive(proxy.stream(items), receiver);
        case KIB_64 -> Writ.receive(proxy.chunks(items), receiver);
        default -> throw new UnsupportedOperationException("no stream of " + payload);
      }
    }
  }

  private static class Handler implements Echo {
    private final List<Small> samples =
        Payload.SMALL.samples().stream().map(Small.class::cast).toList();
    private final List<byte[]> chunks =
        Payload.KIB_64.samples().stream().map(byte[].class::cast).toList();
    private final Condition condition;

    Handler(Condition condition) {
      this.condition = condition;
    }

    @Override
    public Small small(Small request) {
      return condition.handle(request);
    }

    @Override
    public Order order(Order request) {
      return condition.handle(request);
    }

    @Override
    public List<Order> orders(List<Order> request) {
      return condition.handle(request);
    }

    @Override
    public Purchase purchase(Purchase request) {
      return condition.handle(request);
    }

    @Override
    public byte[] bytes(byte[] request) {
      return condition.handle(request);
    }

    @Override
    public List<String> strings(List<String> request) {
      return condition.handle(request);
    }

    @Override
    public Map<String, Map<String, Long>> maps(Map<String, Map<String, Long>> request) {
      return condition.handle(request);
    }

    @Override
    public long[] longs(long[] request) {
      return condition.handle(request);
    }

    @Override
    public CompletableFuture<Small> smallLater(Small request) {
      return completedFuture(condition.handle(request));
    }

    @Override
    public CompletableFuture<Order> orderLater(Order request) {
      return completedFuture(condition.handle(request));
    }

    @Override
    public Flow.Publisher<Small> stream(int items) {
      return Writ.publish(samples, items);
    }

    @Override
    public Flow.Publisher<byte[]> chunks(int items) {
      return Writ.publish(chunks, items);
    }
  }

  private static final class NonBlockingHandler extends Handler {
    NonBlockingHandler(Condition condition) {
      super(condition);
    }

    @Override
    @NonBlocking
    public Small small(Small request) {
      return request;
    }

    @Override
    @NonBlocking
    public Order order(Order request) {
      return request;
    }

    @Override
    @NonBlocking
    public List<Order> orders(List<Order> request) {
      return request;
    }

    @Override
    @NonBlocking
    public Purchase purchase(Purchase request) {
      return request;
    }

    @Override
    @NonBlocking
    public byte[] bytes(byte[] request) {
      return request;
    }

    @Override
    @NonBlocking
    public List<String> strings(List<String> request) {
      return request;
    }

    @Override
    @NonBlocking
    public Map<String, Map<String, Long>> maps(Map<String, Map<String, Long>> request) {
      return request;
    }

    @Override
    @NonBlocking
    public long[] longs(long[] request) {
      return request;
    }

    @Override
    @NonBlocking
    public CompletableFuture<Small> smallLater(Small request) {
      return completedFuture(request);
    }

    @Override
    @NonBlocking
    public CompletableFuture<Order> orderLater(Order request) {
      return completedFuture(request);
    }
  }
}
