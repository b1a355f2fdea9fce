package dev.writ.benchmarks.rpc.peers;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.writ.benchmarks.rpc.load.Certificate;
import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Payload;
import dev.writ.benchmarks.rpc.load.Samples;
import dev.writ.benchmarks.rpc.load.Shape;
import dev.writ.benchmarks.rpc.load.Small;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientCall;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerCredentials;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.OpenSsl;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.ServerCalls.UnaryMethod;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** gRPC-java with direct executors and no retries. A blocking call waits on the future stub. */
public final class Grpc implements Framework {
  private static final String SERVICE = "Echo";

  /** Its request is a {@link Small} whose number is that of the items wanted. */
  private static final Map<Payload, MethodDescriptor<Object, Object>> STREAMS =
      Maps.toMap(
          STREAMED,
          items ->
              method(MethodType.SERVER_STREAMING, "stream" + items, Shape.SMALL, items.shape()));

  /** Left to itself, gRPC lets its window grow to only 8 MiB. */
  private static final int LONG_LINK_WINDOW_BYTES = 64 << 20;

  /** It would warn of each stream that is cancelled while an item waits to be sent. */
  private static final Logger SERVER_LOG =
      Logger.getLogger("io.grpc.netty.shaded.io.grpc.netty.NettyServerHandler");

  static {
    SERVER_LOG.setLevel(Level.SEVERE);
  }

  private final boolean unix;

  private Grpc(boolean unix) {
    this.unix = unix;
  }

  public static Framework onTcp() {
    return new Grpc(/* unix= */ false);
  }

  public static Framework onUnixSockets() {
    return new Grpc(/* unix= */ true);
  }

  private static MethodDescriptor<Object, Object> echoMethod(Shape shape) {
    return method(MethodType.UNARY, shape.name(), shape, shape);
  }

  private static MethodDescriptor<Object, Object> method(
      MethodType type, String name, Shape request, Shape reply) {
    return MethodDescriptor.newBuilder(new GrpcMarshaller(request), new GrpcMarshaller(reply))
        .setType(type)
        .setFullMethodName(MethodDescriptor.generateFullMethodName(SERVICE, name))
        .build();
  }

  @Override
  public Server serve(Condition condition) throws IOException {
    int number = LocalPaths.newNumber();
    NettyServerBuilder builder =
        unix
            ? GrpcUnixSockets.server(LocalPaths.socket(number))
            : NettyServerBuilder.forAddress(Framework.address(0), serverCredentials(condition));
    builder.maxInboundMessageSize(MAX_MESSAGE_BYTES).addService(service(condition));
    if (condition == Condition.VIRTUAL_HANDLERS) {
      builder.executor(Condition.virtualThreads());
    } else if (condition != Condition.SLEEPING_HANDLERS) {
      builder.directExecutor();
    }
    io.grpc.Server server = builder.build().start();
    return new Server(
        unix ? number : server.getPort(), () -> server.shutdownNow().awaitTermination());
  }

  private static ServerCredentials serverCredentials(Condition condition) throws IOException {
    if (!condition.isEncrypted()) {
      return InsecureServerCredentials.create();
    }
    condition.checkProvider(OpenSsl.isAvailable());
    return TlsServerCredentials.newBuilder()
        .keyManager(Certificate.file().toFile(), Certificate.key().toFile())
        .trustManager(Certificate.file().toFile())
        .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
        .build();
  }

  private static ChannelCredentials clientCredentials(Condition condition) throws IOException {
    return condition.isEncrypted()
        ? TlsChannelCredentials.newBuilder()
            .keyManager(Certificate.file().toFile(), Certificate.key().toFile())
            .trustManager(Certificate.file().toFile())
            .build()
        : InsecureChannelCredentials.create();
  }

  private static ServerServiceDefinition service(Condition condition) {
    ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(SERVICE);
    for (Shape shape : Shape.values()) {
      UnaryMethod<Object, Object> echo =
          (request, reply) -> {
            reply.onNext(condition.handle(request));
            reply.onCompleted();
          };
      boolean slow = condition.isMixed() && shape == Shape.ORDER;
      service.addMethod(echoMethod(shape), ServerCalls.asyncUnaryCall(slow ? inPool(echo) : echo));
    }
    STREAMS.forEach(
        (payload, method) -> {
          List<Object> items = payload.samples();
          service.addMethod(
              method,
              ServerCalls.asyncServerStreamingCall(
                  (request, observer) -> {
                    var out = (ServerCallStreamObserver<Object>) observer;
                    out.setOnCancelHandler(() -> {}); // Or a cancellation makes onNext throw.
                    out.setOnReadyHandler(
                        new Producer(out, new Samples(items, 0), ((Small) request).number()));
                  }));
        });
    return service.build();
  }

  /** Takes a slow method off the I/O thread, where the quick ones stay. */
  private static UnaryMethod<Object, Object> inPool(UnaryMethod<Object, Object> method) {
    Executor pool = Executors.newCachedThreadPool();
    return (request, reply) -> pool.execute(() -> method.invoke(request, reply));
  }

  @Override
  public Client connect(int port, Condition condition) throws IOException {
    NettyChannelBuilder builder =
        unix
            ? GrpcUnixSockets.channel(LocalPaths.socket(port))
            : NettyChannelBuilder.forAddress(Framework.address(port), clientCredentials(condition));
    builder.directExecutor().disableRetry().maxInboundMessageSize(MAX_MESSAGE_BYTES);
    if (condition == Condition.LONG_LINK) {
      builder.flowControlWindow(LONG_LINK_WINDOW_BYTES);
    }
    return new GrpcClient(builder.build());
  }

  private record GrpcClient(ManagedChannel channel) implements Client {
    @Override
    public Caller caller(Shape shape) {
      MethodDescriptor<Object, Object> method = echoMethod(shape);
      return request -> ClientCalls.futureUnaryCall(newCall(method), request).get();
    }

    @Override
    public AsyncCaller asyncCaller(Shape shape) {
      MethodDescriptor<Object, Object> method = echoMethod(shape);
      return (request, done) ->
          ClientCalls.asyncUnaryCall(newCall(method), request, new ReplyObserver(done));
    }

    @Override
    public void stream(Payload payload, int items, Predicate<Object> receiver) {
      CompletableFuture<Status> ended = new CompletableFuture<>();
      ClientCall<Object, Object> call = newCall(requireNonNull(STREAMS.get(payload)));
      call.start(
          new ClientCall.Listener<>() {
            private boolean wanted = true;

            @Override
            public void onMessage(Object item) {
              if (wanted && !receiver.test(item)) {
                wanted = false;
                call.cancel("the run is over", null);
              }
            }

            @Override
            public void onClose(Status status, Metadata trailers) {
              ended.complete(wanted ? status : Status.OK);
            }
          },
          new Metadata());
      call.request(Integer.MAX_VALUE);
      call.sendMessage(new Small("", items));
      call.halfClose();
      if (!ended.join().isOk()) {
        throw ended.join().asRuntimeException();
      }
    }

    @Override
    public void close() throws InterruptedException {
      channel.shutdownNow().awaitTermination(10, TimeUnit.SECONDS);
    }

    private ClientCall<Object, Object> newCall(MethodDescriptor<Object, Object> method) {
      return channel.newCall(method, CallOptions.DEFAULT);
    }
  }

  /** Holds the reply until the call has ended, so that no more are in flight than the cell says. */
  private static final class ReplyObserver implements StreamObserver<Object> {
    private final BiConsumer<Object, @Nullable Throwable> done;
    private Object reply = "no reply";

    ReplyObserver(BiConsumer<Object, @Nullable Throwable> done) {
      this.done = done;
    }

    @Override
    public void onNext(Object value) {
      reply = value;
    }

    @Override
    public void onError(Throwable failure) {
      done.accept(reply, failure);
    }

    @Override
    public void onCompleted() {
      done.accept(reply, null);
    }
  }

  /** Sends items while the stream has room. gRPC runs it for one call at a time. */
  private static final class Producer implements Runnable {
    private final ServerCallStreamObserver<Object> out;
    private final Samples items;
    private long left;

    Producer(ServerCallStreamObserver<Object> out, Samples items, long count) {
      this.out = out;
      this.items = items;
      this.left = count;
    }

    @Override
    public void run() {
      while (left > 0 && out.isReady()) {
        out.onNext(items.next());
        if (--left == 0) {
          out.onCompleted();
        }
      }
    }
  }
}
