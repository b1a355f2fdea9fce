package dev.writ.tests;

import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.tests.Expect.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.writ.io.BytesWritable;
import dev.writ.io.Text;
import dev.writ.rpc.NonBlocking;
import dev.writ.rpc.Status;
import dev.writ.rpc.Streams;
import dev.writ.testkit.ForkedServer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls to a second JVM, on each of Netty's transports. */
class TwoJvmsTest {

  public record Visit(String name, Instant at, UUID id, Map<String, List<Duration>> stays) {}

  public interface Greeter {
    Text greet(Text name) throws IOException;

    CompletableFuture<List<Visit>> twice(Visit visit);

    Flow.Publisher<Integer> doubled(Flow.Publisher<Integer> numbers);

    BytesWritable echo(BytesWritable bytes);

    /** The stack of the I/O thread, which shows the transport. */
    @NonBlocking
    String ioStack();
  }

  public static class Remote implements Greeter {
    @Override
    public Text greet(Text name) {
      return new Text("hello " + name + " from " + ProcessHandle.current().pid());
    }

    @Override
    public CompletableFuture<List<Visit>> twice(Visit visit) {
      return CompletableFuture.supplyAsync(() -> List.of(visit, visit));
    }

    @Override
    public Flow.Publisher<Integer> doubled(Flow.Publisher<Integer> numbers) {
      return Streams.of(() -> Streams.consume(numbers).map(n -> 2 * n).iterator());
    }

    @Override
    public BytesWritable echo(BytesWritable bytes) {
      return bytes;
    }

    @Override
    public String ioStack() {
      return Arrays.toString(Thread.currentThread().getStackTrace());
    }
  }

  @RegisterExtension
  static final ForkedServer BY_DEFAULT =
      ForkedServer.serving(Greeter.class, Remote.class)
          .property("io.netty.transport.noNative", false);

  @RegisterExtension
  static final ForkedServer WITHOUT_NATIVE_CODE =
      ForkedServer.serving(Greeter.class, Remote.class)
          .property("io.netty.transport.noNative", true);

  @Test
  @OnlyOverTcp
  void epollIsUsedWhereItLoadsAndNioElsewhere() {
    boolean linux = System.getProperty("os.name").equals("Linux");
    assertThat(BY_DEFAULT.proxy(Greeter.class).ioStack())
        .contains(linux ? "EpollIoHandler" : "NioIoHandler");
    assertThat(WITHOUT_NATIVE_CODE.proxy(Greeter.class).ioStack()).contains("NioIoHandler");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyStyleOfCallWorks(boolean byDefault) throws Exception {
    ForkedServer server = byDefault ? BY_DEFAULT : WITHOUT_NATIVE_CODE;
    Greeter greeter = server.proxy(Greeter.class);
    Visit visit =
        new Visit(
            "é",
            Instant.ofEpochSecond(1, 2),
            new UUID(3, 4),
            Map.of("a", List.of(Duration.ofDays(5))));
    byte[] large = new byte[5 << 20];
    new Random(1).nextBytes(large);
    List<Integer> numbers = IntStream.range(0, 20_000).boxed().toList();

    assertThat(greeter.greet(new Text("world"))).hasToString("hello world from " + server.pid());
    assertThat(greeter.twice(visit).join()).containsExactly(visit, visit);
    assertThat(Arrays.mismatch(greeter.echo(new BytesWritable(large)).getBytes(), large))
        .isEqualTo(-1);
    try (Stream<Integer> doubled = Streams.consume(greeter.doubled(Streams.of(numbers)))) {
      assertThat(doubled.toList()).isEqualTo(numbers.stream().map(n -> 2 * n).toList());
    }
  }

  @Test
  void aProxyReconnectsAfterItsServerIsKilledAndRestarted() throws IOException {
    Greeter greeter = BY_DEFAULT.proxy(Greeter.class);
    assertThat(greeter.greet(new Text("a"))).hasToString("hello a from " + BY_DEFAULT.pid());

    BY_DEFAULT.kill();
    await()
        .untilAsserted(
            () ->
                assertFails(Status.UNAVAILABLE, NOT_EXECUTED, () -> greeter.greet(new Text("b")))
                    .hasMessageContaining("refused"));

    BY_DEFAULT.restart();
    assertThat(greeter.greet(new Text("c"))).hasToString("hello c from " + BY_DEFAULT.pid());
  }
}
