package dev.writ.tests;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.io.Text;
import dev.writ.rpc.NonBlocking;
import dev.writ.rpc.Streams;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CallsTest {
  record Visit(String name, long at) {}

  interface Greeter {
    Text greet(Text name) throws IOException;

    CompletableFuture<List<Visit>> visits(String name);

    Flow.Publisher<Integer> doubled(Flow.Publisher<Integer> numbers);

    @NonBlocking
    byte[] echo(byte[] bytes);
  }

  static class Impl implements Greeter {
    @Override
    public Text greet(Text name) {
      return new Text("hello " + name);
    }

    @Override
    public CompletableFuture<List<Visit>> visits(String name) {
      return CompletableFuture.completedFuture(List.of(new Visit(name, 1)));
    }

    @Override
    public Flow.Publisher<Integer> doubled(Flow.Publisher<Integer> numbers) {
      return Streams.produce(
          out -> {
            try (Stream<Integer> in = Streams.consume(numbers)) {
              for (var it = in.iterator(); it.hasNext(); ) {
                out.emit(2 * it.next());
              }
            }
          });
    }

    @Override
    public byte[] echo(byte[] bytes) {
      return bytes;
    }
  }

  @Test
  void everyStyleOfCallWorks() throws Exception {
    try (RpcServer server = RpcServer.builder().serve(Greeter.class, new Impl()).start();
        RpcClient client = RpcClient.builder().build()) {
      Greeter greeter = client.proxy(Greeter.class, server.target());
      assertThat(greeter.greet(new Text("world"))).hasToString("hello world");
      assertThat(greeter.visits("x").get(10, SECONDS)).containsExactly(new Visit("x", 1));
      for (int size : new int[] {0, 1, 16_380, 16_384, 70_000, 262_144, 262_145, 5_000_000}) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        assertThat(greeter.echo(bytes)).isEqualTo(bytes);
      }
      List<Integer> numbers = IntStream.range(0, 50_000).boxed().toList();
      try (Stream<Integer> doubled = Streams.consume(greeter.doubled(Streams.of(numbers)))) {
        assertThat(doubled.toList()).isEqualTo(numbers.stream().map(n -> 2 * n).toList());
      }
    }
  }
}
