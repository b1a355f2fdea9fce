package dev.writ.benchmarks.rpc.peers;

import com.google.common.collect.Iterables;
import dev.writ.benchmarks.rpc.load.Certificate;
import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.client.RpcClient;
import dev.writ.rpc.Streams;
import dev.writ.security.Caller;
import dev.writ.security.ClientSecurity;
import dev.writ.security.ServerSecurity;
import dev.writ.server.RpcServer;
import io.netty.handler.ssl.OpenSsl;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What all of Writ's peers have in common. Only a condition departs from the defaults. */
final class Writ {
  private Writ() {}

  /** How a client reaches its server. */
  enum Transport {
    TCP,
    TCP_ON_HADOOPS_WIRE,
    UNIX,
    UNIX_WITHOUT_SHARING;

    String target(int port) {
      return switch (this) {
        case TCP -> Framework.HOST + ":" + port;
        case TCP_ON_HADOOPS_WIRE -> "hadoop://" + TCP.target(port);
        case UNIX, UNIX_WITHOUT_SHARING -> "unix://" + LocalPaths.socket(port);
      };
    }

    boolean isUnix() {
      return this == UNIX || this == UNIX_WITHOUT_SHARING;
    }
  }

  static <T> Framework.Server serve(
      Class<T> protocol, T handler, Transport transport, Condition condition) throws IOException {
    RpcServer.Builder builder =
        RpcServer.builder().bind(Framework.HOST, 0).serve(protocol, handler);
    if (condition.isEncrypted()) {
      condition.checkProvider(OpenSsl.isAvailable());
      builder.security(
          ServerSecurity.builder()
              .mutualTls(Certificate.file(), Certificate.key(), Certificate.file())
              .permit(Caller.named("CN=benchmark"), protocol)
              .build());
    }
    if (condition == Condition.VIRTUAL_HANDLERS) {
      builder.executor(Condition.virtualThreads());
    }
    if (condition == Condition.INTERCEPTED) {
      builder.intercept(call -> call.proceed());
    }
    if (transport.isUnix()) {
      int number = LocalPaths.newNumber();
      return new Framework.Server(number, builder.bind(LocalPaths.socket(number)).start());
    }
    RpcServer server = builder.start();
    return new Framework.Server(server.port(), server);
  }

  static <T> Flow.Publisher<T> publish(List<T> samples, int count) {
    return Streams.of(Iterables.limit(Iterables.cycle(samples), count));
  }

  /** Takes items as fast as they come, as gRPC's client does, until the last that is wanted. */
  static <T> void receive(Flow.Publisher<T> items, Predicate<? super T> receiver) {
    CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    items.subscribe(
        new Flow.Subscriber<T>() {
          private Runnable cancel = () -> {};

          @Override
          public void onSubscribe(Flow.Subscription subscription) {
            cancel = subscription::cancel;
            subscription.request(Long.MAX_VALUE);
          }

          @Override
          public void onNext(T item) {
            try {
              if (!receiver.test(item)) {
                cancel.run();
                onComplete();
              }
            } catch (RuntimeException e) {
              onError(e);
            }
          }

          @Override
          public void onError(Throwable failure) {
            ended.completeExceptionally(failure);
          }

          @Override
          public void onComplete() {
            ended.complete(null);
          }
        });
    ended.join();
  }

  /** A client with one proxy, which all callers share. */
  abstract static class ProxyClient<T> implements Framework.Client {
    private final RpcClient client;
    final T proxy;

    ProxyClient(Class<T> protocol, Transport transport, int port, Condition condition)
        throws IOException {
      RpcClient.Builder builder = RpcClient.builder();
      if (condition.isEncrypted()) {
        builder.security(
            ClientSecurity.builder()
                .mutualTls(Certificate.file(), Certificate.key(), Certificate.file())
                .build());
      }
      if (condition == Condition.INTERCEPTED) {
        builder.intercept(call -> call.proceed());
      }
      if (transport == Transport.UNIX_WITHOUT_SHARING) {
        builder.maxSharedConnections(0);
      }
      client = builder.build();
      proxy = client.proxy(protocol, transport.target(port));
    }

    @Override
    public void close() {
      client.close();
    }
  }
}
