package dev.writ.benchmarks.rpc.peers;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Payload;
import dev.writ.benchmarks.rpc.load.Shape;
import dev.writ.io.Writable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/** Writ with the same hand-written Writable as {@link Hadoop} has, on either wire. */
public final class WritWritables implements Framework {
  /** The protocol. */
  public interface Echo {
    Message echo(Message request);

    CompletableFuture<Message> echoLater(Message request);

    Flow.Publisher<Message> stream(int items);
  }

  /** Its one Writable. */
  public static final class Message extends HandWritten implements Writable {
    public Message() {}

    Message(Shape shape, Object value) {
      super(shape, value);
    }
  }

  private final String scheme;

  public WritWritables(String scheme) {
    this.scheme = scheme;
  }

  @Override
  public Server serve(Condition condition) throws IOException {
    List<Message> samples =
        Payload.SMALL.samples().stream().map(small -> new Message(Shape.SMALL, small)).toList();
    return Writ.serve(Echo.class, new Handler(condition, samples), condition);
  }

  @Override
  public Client connect(int port, Condition condition) throws IOException {
    return new EchoClient(scheme, port, condition);
  }

  private static final class EchoClient extends Writ.ProxyClient<Echo> {
    EchoClient(String scheme, int port, Condition condition) throws IOException {
      super(Echo.class, scheme, port, condition);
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
    public void stream(int items, Consumer<Object> receiver) {
      Writ.receive(proxy.stream(items), item -> receiver.accept(item.value()));
    }
  }

  private record Handler(Condition condition, List<Message> samples) implements Echo {
    @Override
    public Message echo(Message request) {
      return condition.handle(request);
    }

    @Override
    public CompletableFuture<Message> echoLater(Message request) {
      return completedFuture(condition.handle(request));
    }

    @Override
    public Flow.Publisher<Message> stream(int items) {
      return Writ.publish(samples, items);
    }
  }
}
