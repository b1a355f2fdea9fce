package dev.writ.tests.faults;

import static dev.writ.tests.Expect.PATIENCE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.server.RpcServer;
import dev.writ.testkit.ForkedServer;
import dev.writ.testkit.ServerSetup;
import dev.writ.tests.Wire;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A method with large results runs only as many handlers as the heap has room for. */
class LargeResultsTest {
  private static final int RESULT_BYTES = 2 << 20;

  /** More than are started at once with results of that size. */
  private static final int MEETING = 16;

  interface Files {
    CompletableFuture<byte[]> read(boolean awaitOthers);
  }

  static final class SlowDisk implements Files, ServerSetup {
    private final RateLimiter disk = RateLimiter.create(200, Duration.ofMillis(1));
    private final CountDownLatch missing = new CountDownLatch(MEETING);

    @Override
    public void configure(RpcServer.Builder server) {
      server.serve(Files.class, this).serve(Desk.class, new Clerk());
    }

    @Override
    public CompletableFuture<byte[]> read(boolean awaitOthers) {
      if (awaitOthers) {
        missing.countDown();
        Uninterruptibles.awaitUninterruptibly(missing);
        return completedFuture(new byte[0]);
      }
      byte[] result = new byte[RESULT_BYTES];
      disk.acquire();
      return completedFuture(result);
    }
  }

  @RegisterExtension final Rig rig = new Rig();

  private ForkedServer small;

  @BeforeEach
  void showTheServerOneResult() {
    small = rig.keep(ForkedServer.of(SlowDisk.class).jvmOptions("-Xmx64m").start());
    assertThat(small.proxy(Files.class).read(false).join()).hasSize(RESULT_BYTES);
  }

  @Test
  void aBurstFromSeveralClientsTakesTurns() {
    Desk other = rig.connect(Wire.NATIVE, small.target());
    List<CompletableFuture<Integer>> lengths =
        Stream.generate(() -> rig.client().proxy(Files.class, small.target()))
            .limit(4)
            .flatMap(files -> Stream.generate(() -> files.read(false)).limit(25))
            .map(call -> call.thenApply(result -> result.length))
            .toList();

    for (CompletableFuture<Integer> length : lengths) {
      assertThat(length.join()).isEqualTo(RESULT_BYTES);
      assertThat(other.ask("other")).isEqualTo("other");
    }
  }

  @Test
  void handlersThatWaitForLaterCallsDoNotKeepThemOut() {
    Files files = small.proxy(Files.class);

    List<CompletableFuture<byte[]>> calls =
        Stream.generate(() -> files.read(true)).limit(MEETING).toList();

    calls.forEach(call -> assertThat(call).succeedsWithin(PATIENCE));
  }
}
