package dev.writ.tests;

import static dev.writ.tests.Expect.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.writ.client.RpcClient;
import dev.writ.rpc.Catalog;
import dev.writ.rpc.Health;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Protocol;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import dev.writ.rpc.Streams;
import dev.writ.server.RpcServer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OperatingTest {
  @RegisterExtension final Loopback rpc = new Loopback();

  private final CountDownLatch release = new CountDownLatch(1);

  @Protocol(name = "vault", version = 3)
  interface Vault {
    CompletableFuture<Void> later(String secret);

    void hold(String secret) throws InterruptedException;
  }

  private final class SlowVault implements Vault {
    final CompletableFuture<Void> answer = new CompletableFuture<>();

    @Override
    public CompletableFuture<Void> later(String secret) {
      return secret.equals("quick") ? CompletableFuture.completedFuture(null) : answer;
    }

    @Override
    public void hold(String secret) throws InterruptedException {
      release.await();
    }
  }

  @Test
  void healthFollowsTheApplicationAndThenTheDrain() {
    Health health = rpc.proxy(Health.class);
    List<Health.State> whileClosing = new CopyOnWriteArrayList<>();
    rpc.server().beforeDrain(() -> whileClosing.add(health.check()));

    try (Stream<Health.State> watch = Streams.consume(health.watch())) {
      Iterator<Health.State> states = watch.iterator();
      assertThat(states.next()).isEqualTo(Health.State.SERVING).isEqualTo(health.check());
      rpc.server().setServing(false);
      assertThat(states.next()).isEqualTo(Health.State.NOT_SERVING).isEqualTo(health.check());
      rpc.server().setServing(true);
      assertThat(states.next()).isEqualTo(Health.State.SERVING);

      rpc.server().close();

      assertThat(states.next()).isEqualTo(Health.State.NOT_SERVING);
      assertThat(states.hasNext()).as("the stream ends well, and is not cut").isFalse();
    }
    assertThat(whileClosing).containsExactly(Health.State.NOT_SERVING);
  }

  @Test
  void aWatcherThatTakesNothingDoesNotHoldUpTheDrain() throws Exception {
    CountDownLatch subscribed = new CountDownLatch(1);
    Flow.Subscription deaf =
        new Flow.Subscription() {
          @Override
          public void request(long count) {}

          @Override
          public void cancel() {}
        };
    rpc.serverBuilder.drainTimeout(Duration.ofHours(1));
    rpc.serverBuilder.intercept(
        call -> {
          Flow.Publisher<?> states = (Flow.Publisher<?>) call.proceed();
          return (Flow.Publisher<Object>)
              wire ->
                  states.subscribe(
                      new Flow.Subscriber<Object>() {
                        @Override
                        public void onSubscribe(Flow.Subscription unused) {
                          wire.onSubscribe(deaf);
                          subscribed.countDown();
                        }

                        @Override
                        public void onNext(Object state) {
                          wire.onNext(state);
                        }

                        @Override
                        public void onError(Throwable thrown) {
                          wire.onError(thrown);
                        }

                        @Override
                        public void onComplete() {
                          wire.onComplete();
                        }
                      });
        });

    try (Stream<Health.State> watch = Streams.consume(rpc.proxy(Health.class).watch())) {
      subscribed.await();
      rpc.server().close();
      assertThat(watch.toList()).isEmpty();
    }
  }

  @Test
  void builtInServicesPassTheInterceptors() {
    rpc.serverBuilder.intercept(
        call -> {
          throw RpcException.refuse(Status.PERMISSION_DENIED, call.protocol());
        });

    assertFails(Status.PERMISSION_DENIED, Outcome.NOT_EXECUTED, rpc.proxy(Health.class)::check)
        .hasMessageEndingWith("writ.Health");
    assertFails(Status.PERMISSION_DENIED, Outcome.NOT_EXECUTED, rpc.proxy(Catalog.class)::describe)
        .hasMessageEndingWith("writ.Catalog");
  }

  @Test
  void theCatalogListsWhatIsServedAndAUserMayReplaceABuiltIn() {
    rpc.serverBuilder.serve(Vault.class, new SlowVault());
    rpc.serverBuilder.serve(
        Health.class,
        new Health() {
          @Override
          public State check() {
            return State.NOT_SERVING;
          }

          @Override
          public Flow.Publisher<State> watch() {
            return Streams.of(List.of(check()));
          }
        });

    assertThat(rpc.proxy(Health.class).check()).isEqualTo(Health.State.NOT_SERVING);
    assertThat(rpc.proxy(Catalog.class).describe())
        .hasSize(3)
        .first()
        .isEqualTo(
            """
            protocol vault version 3 interface dev.writ.tests.OperatingTest$Vault {
              void hold(String) throws java.lang.InterruptedException;
              void later(String);
            }
            """);
  }

  @Test
  void loadCountsQueuedAndRefusedCalls() throws Exception {
    rpc.serverBuilder.handlerThreads(1).maxMessageBytes(10_000);
    Vault vault = rpc.connect(Vault.class, new SlowVault());
    RpcServer server = rpc.server();
    Future<?> held = inBackground(vault);
    await().until(() -> server.load().calls() == 1 && server.load().queuedCalls() == 0);
    CompletableFuture<Void> waiting = vault.later("quick");
    CompletableFuture<Void> alsoWaiting = vault.later("quick");

    await().until(() -> server.load().queuedCalls() == 2);
    assertThat(server.load().bufferedBytes()).isPositive();
    assertThat(server.load().connections()).isEqualTo(rpc.client().load().connections()).isOne();
    assertThat(rpc.client().load().calls()).isEqualTo(3);

    try (RpcClient other = RpcClient.builder().build()) {
      Vault wordy = other.proxy(Vault.class, server.target());
      assertFails(Status.TOO_LARGE, Outcome.NOT_EXECUTED, wordy.later("x".repeat(20_000))::join);
    }
    release.countDown();
    held.get();
    waiting.get();
    alsoWaiting.get();
    await().until(() -> server.load().calls() == 0);
    assertThat(server.load().queuedCalls()).isZero();
    assertThat(server.load().refusedCalls()).isOne();
    server.close();
    await().until(() -> rpc.client().load().connections() == 0);
  }

  private static Future<?> inBackground(Vault vault) {
    FutureTask<Void> task =
        new FutureTask<>(
            () -> {
              vault.hold("swordfish");
              return null;
            });
    new Thread(task).start();
    return task;
  }

  @Test
  @OnlyOverTcp
  void slowCallsAreLoggedSparinglyAndWithoutArguments() throws Exception {
    rpc.serverBuilder.slowCallThreshold(Duration.ofMillis(50));
    SlowVault handler = new SlowVault();
    Vault vault = rpc.connect(Vault.class, handler);
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream stderr = System.err;
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      List<CompletableFuture<Void>> calls =
          Stream.generate(() -> vault.later("swordfish")).limit(100).toList();
      await()
          .until(
              () -> rpc.server().load().calls() == 100 && rpc.server().load().queuedCalls() == 0);
      handler.answer.completeOnTimeout(null, 120, MILLISECONDS).get();
      calls.forEach(CompletableFuture::join);
      await().until(() -> log.toString(UTF_8).contains("Slow call"));
    } finally {
      System.setErr(stderr);
    }

    assertThat(log.toString(UTF_8))
        .containsPattern(
            "Vault.later from /127.0.0.1:\\d+ spent \\d+ ms in the queue and \\d{3,} ms in the handler")
        .doesNotContain("swordfish");
    assertThat(log.toString(UTF_8).lines()).hasSizeLessThan(10);
  }
}
