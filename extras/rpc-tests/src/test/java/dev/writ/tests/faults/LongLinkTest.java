package dev.writ.tests.faults;

import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static dev.writ.tests.Expect.PATIENCE;
import static dev.writ.tests.Expect.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.rpc.Streams;
import dev.writ.testkit.LocalServer;
import dev.writ.testkit.Relay;
import dev.writ.tests.Expect;
import dev.writ.tests.ManualClock;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A window grows over a real connection with a delay. Only the sender's clock is the test's. */
class LongLinkTest {
  private static final int ITEM_BYTES = 32 << 10;
  private static final int USUAL_WINDOW_IN_ITEMS = 8;

  @RegisterExtension final Rig rig = new Rig();

  private final ManualClock sendersClock = new ManualClock();
  private final Feed.Script script = new Feed.Script();
  private final Semaphore publishing = new Semaphore(1, /* fair= */ true);
  private final AtomicInteger emitted = new AtomicInteger();
  private int taken;

  private Flow.Publisher<byte[]> items() {
    return Streams.produce(
        emitter -> {
          while (!emitter.isCancelled()) {
            publishing.acquire();
            publishing.release();
            emitter.emit(new byte[ITEM_BYTES]);
            emitted.incrementAndGet();
          }
        });
  }

  private Flow.Publisher<byte[]> open(boolean upload) throws Exception {
    LocalServer server =
        rig.serve(
            builder ->
                (upload ? builder : sendersClock.installIn(builder)).serve(Feed.class, script));
    RpcClient.Builder builder = RpcClient.builder();
    RpcClient client = rig.keep((upload ? sendersClock.installIn(builder) : builder).build());
    Relay relay = rig.relay(server);
    relay.delay(TO_CLIENT, ofMillis(40));
    Feed feed = client.proxy(Feed.class, relay.target());
    if (!upload) {
      script.download = this::items;
      return feed.download();
    }
    CompletableFuture<Flow.Publisher<byte[]>> parameter = new CompletableFuture<>();
    CompletableFuture<Long> answer = new CompletableFuture<>();
    rig.keep(() -> answer.complete(0L));
    script.upload =
        items -> {
          parameter.complete(items);
          return answer.join();
        };
    var unused = CompletableFuture.runAsync(() -> feed.upload(items()));
    return parameter.get(PATIENCE.toSeconds(), SECONDS);
  }

  private void take(Iterator<byte[]> items, int count) {
    for (int i = 0; i < count; i++, taken++) {
      assertThat(items.next()).hasSize(ITEM_BYTES);
    }
  }

  @ParameterizedTest(name = "upload: {0}")
  @ValueSource(booleans = {false, true})
  void aWindowGrowsAndIsGivenBackOnceItsPublisherIsSilent(boolean upload) throws Exception {
    try (Stream<byte[]> stream = Streams.consume(open(upload))) {
      Iterator<byte[]> items = stream.iterator();
      eventually(
          () -> {
            take(items, 50);
            assertThat(emitted.get() - taken).isGreaterThan(4 * USUAL_WINDOW_IN_ITEMS);
          });

      publishing.acquire();
      eventually(
          () -> {
            take(items, emitted.get() - taken);
            assertThat(publishing.hasQueuedThreads()).isTrue();
          });
      take(items, emitted.get() - taken);
      for (int i = 0; i < 3; i++) {
        Expect.stall(emitted::get); // The last credit has to cross the link.
        sendersClock.advance(ofSeconds(1));
      }
      publishing.release();
      eventually(() -> assertThat(emitted.get()).isGreaterThan(taken));

      assertThat(Expect.stall(emitted::get) - taken).isLessThanOrEqualTo(USUAL_WINDOW_IN_ITEMS);
      take(items, 3 * USUAL_WINDOW_IN_ITEMS);
    }
  }
}
