package dev.writ.benchmarks.rpc.peers;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Maps;
import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Payload;
import dev.writ.benchmarks.rpc.load.Shape;
import dev.writ.benchmarks.rpc.peers.Writ.Transport;
import dev.writ.io.Writable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Predicate;

/** Writ with the same hand-written Writable as {@link Hadoop} has, on either wire. */
public final class WritWritables implements Framework {
  /** The protocol. */
  public interface Echo {
    Message echo(Message request);

    CompletableFuture<Message> echoLater(Message request);

    Flow.Publisher<Message> stream(Payload payload, int items);
  }

  /** Its one Writable. */
  public static final class Message extends HandWritten implements Writable {
    public Message() {}

    Message(Shape shape, Object value) {
      super(shape, value);
    }
  }

  private final Transport transport;

  private WritWritables(Transport transport) {
    this.transport = transport;
  }

  public static Framework onNativeWire() {
    return new WritWritables(Transport.TCP);
  }

  public static Framework onHadoopsWire() {
    return new WritWritables(Transport.TCP_ON_HADOOPS_WIRE);
  }

  @Override
  public Server serve(Condition condition) throws IOException {
    Map<Payload, List<Message>> samples = Maps.toMap(Framework.STREAMED, WritWritables::messagesOf);
    return Writ.serve(Echo.class, new Handler(condition, samples), transport, condition);
  }

  private static List<Message> messagesOf(Payload payload) {
    return payload.samples().stream().map(sample -> new Message(payload.shape(), sample)).toList();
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
    public Caller caller(Shape shape) {
      return request -> proxy.echo(new Message(shape, request)).value();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback gets any failure.
    public AsyncCaller asyncCaller(Shape shape) {
      return (request, done) ->
          proxy
              .echoLater(new Message(shape, request))
              .whenComplete(
                  (reply, e) -> done.accept(reply == null ? "no reply" : reply.value(), e));
    }

    @Override
    public void stream(Payload payload, int items, Predicate<Object> receiver) {
      Writ.receive(proxy.stream(payload, items), item -> receiver.test(item.value()));
    }
  }

  private record Handler(Condition condition, Map<Payload, List<Message>> samples) implements Echo {
    @Override
    public Message echo(Message request) {
      condition.handle(request.value());
      return request;
    }

    @Override
    public CompletableFuture<Message> echoLater(Message request) {
      return completedFuture(echo(request));
    }

    @Override
    public Flow.Publisher<Message> stream(Payload payload, int items) {
      return Writ.publish(samples.getOrDefault(payload, List.of()), items);
    }
  }
}
