package dev.writ.tests.faults;

import static dev.writ.rpc.Outcome.EXECUTED;
import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.rpc.Status.APPLICATION_ERROR;
import static dev.writ.rpc.Status.BAD_MESSAGE;
import static dev.writ.rpc.Status.CANCELLED;
import static dev.writ.rpc.Status.DEADLINE_EXCEEDED;
import static dev.writ.rpc.Status.OVERLOADED;
import static dev.writ.rpc.Status.TOO_LARGE;
import static dev.writ.rpc.Status.UNAVAILABLE;
import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static dev.writ.tests.faults.Expect.assertFails;
import static dev.writ.tests.faults.Expect.eventually;
import static dev.writ.tests.faults.Expect.failureOf;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.writ.client.RpcClient;
import dev.writ.rpc.CallContext;
import dev.writ.rpc.CallOptions;
import dev.writ.rpc.NonBlocking;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Streams;
import dev.writ.testkit.LocalServer;
import dev.writ.testkit.Relay;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamsTest {
  private static final int KIB = 1 << 10;

  @RegisterExtension final Rig rig = new Rig();

  private final Feed.Script script = new Feed.Script();
  private final Endless endless = new Endless();
  private final LocalServer server =
      rig.serve(builder -> builder.serve(Feed.class, script).maxBufferedBytes(16 << 20));
  private Relay relay;
  private RpcClient client;
  private Feed feed;

  @BeforeEach
  void connect() throws IOException {
    relay = rig.relay(server);
    client = rig.client(builder -> builder.maxBufferedBytes(16 << 20));
    feed = client.proxy(Feed.class, relay.target());
    rig.connect(client, Wire.NATIVE, relay.target());
  }

  private static <T> List<T> all(Flow.Publisher<T> publisher) {
    try (Stream<T> items = Streams.consume(publisher)) {
      return items.toList();
    }
  }

  @Test
  void smallAndLargeItemsKeepTheirOrderOnACongestedConnection() {
    List<Integer> sizes =
        new Random(1).ints(150, 0, 10).map(i -> i == 0 ? 300 * KIB : i * KIB).boxed().toList();
    script.download = () -> Streams.of(Lists.transform(sizes, byte[]::new));
    Desk desk = client.proxy(Desk.class, relay.target());

    List<CompletableFuture<List<Integer>>> streams =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> Lists.transform(all(feed.download()), item -> item.length),
                        task -> new Thread(task).start()))
            .limit(4)
            .toList();
    while (!streams.stream().allMatch(CompletableFuture::isDone)) {
      Stream.generate(() -> desk.swap("noise", new byte[0], 200 * KIB))
          .limit(20)
          .toList()
          .forEach(CompletableFuture::join);
    }

    streams.forEach(stream -> assertThat(stream.join()).isEqualTo(sizes));
  }

  @Test
  void itemsMayBeReusedAsSoonAsTheyAreEmitted() {
    script.upload = items -> all(items).stream().mapToLong(item -> item[0]).sum();
    byte[] reused = new byte[KIB];
    assertThat(
            feed.upload(
                Streams.produce(
                    emitter -> {
                      for (int i = 0; i < 1000; i++) {
                        reused[0] = (byte) (i % 100);
                        emitter.emit(reused);
                      }
                    })))
        .isEqualTo(10 * 4950);
  }

  @Test
  void aSubscriberHoldsBackTheProducerAndCancelsIt() {
    script.download = () -> endless.of(KIB);
    Probe<byte[]> probe = Probe.on(feed.download());
    probe.subscription.request(3);

    assertThat(endless.awaitStall()).isLessThanOrEqualTo(256);
    eventually(() -> assertThat(probe.items).hasSize(3));
    assertThat(client.proxy(Desk.class, relay.target()).ask("beside")).isEqualTo("beside");

    probe.subscription.request(997);
    eventually(() -> assertThat(probe.items).hasSize(1000));
    probe.subscription.cancel();
    endless.awaitCancellation();
    assertThat(endless.emitted.get()).isLessThanOrEqualTo(1256);
    assertThat(probe.end).isNotDone();
    assertThat(probe.brokenRules).hasValue(0);
  }

  @Test
  void aHandlerHoldsBackTheCallersProducerAndEndsItByReturning() {
    script.upload =
        items -> {
          Probe.on(items);
          return (long) endless.awaitStall();
        };
    assertThat(feed.upload(endless.of(KIB))).isLessThanOrEqualTo(256);
    endless.awaitCancellation();
  }

  @Test
  void streamsWaitForASlowConnectionWhateverTheirCreditAddsUpTo() {
    RpcClient roomyClient = rig.client();
    rig.connect(roomyClient, Wire.NATIVE, relay.target());
    Feed roomy = roomyClient.proxy(Feed.class, relay.target());
    script.download =
        () ->
            Streams.produce(
                emitter -> {
                  for (int i = 0; i < 16; i++) {
                    emitter.emit(new byte[16 * KIB]);
                    endless.emitted.incrementAndGet();
                  }
                });
    relay.hold(TO_CLIENT);
    List<Probe<byte[]>> probes =
        Stream.generate(() -> Probe.on(roomy.download())).limit(200).toList();
    probes.forEach(probe -> probe.subscription.request(Long.MAX_VALUE));

    assertThat(endless.awaitStall()).isLessThan(200 * 16 / 2);
    relay.heal();

    probes.forEach(probe -> probe.end.join());
    assertThat(probes).allMatch(probe -> probe.items.size() == 16);
  }

  @Test
  void aClientBoundsTheItemsThatNobodyTakes() {
    script.download = () -> endless.of(128 * KIB);
    Feed small =
        rig.client(builder -> builder.maxBufferedBytes(512 * KIB))
            .proxy(Feed.class, server.target());
    List<Probe<byte[]>> probes =
        Stream.generate(() -> Probe.on(small.download())).limit(10).toList();
    endless.awaitStall();
    eventually(() -> assertThat(endless.running.get()).isLessThan(5));

    probes.forEach(probe -> probe.subscription.request(2));
    assertFails(
        OVERLOADED,
        EXECUTED,
        CompletableFuture.anyOf(
            probes.stream().map(probe -> probe.end).toArray(CompletableFuture[]::new)));
  }

  @Test
  void aFailureComesAfterTheItemsBeforeIt() {
    script.download =
        () ->
            Streams.produce(
                emitter -> {
                  emitter.emit(new byte[1]);
                  emitter.emit(new byte[400 * KIB]);
                  throw new IllegalStateException("dry");
                });
    Iterator<byte[]> items = Streams.consume(feed.download()).iterator();
    assertThat(items.next()).hasSize(1);
    assertThat(items.next().length).isEqualTo(400 * KIB);
    assertThatThrownBy(items::hasNext).isInstanceOf(IllegalStateException.class).hasMessage("dry");
  }

  @Test
  void aRefusalHoldsOnlyBeforeTheFirstItem() {
    script.download =
        () -> {
          throw RpcException.refuse(UNAVAILABLE, "not here");
        };
    assertFails(UNAVAILABLE, NOT_EXECUTED, () -> all(feed.download()));

    script.download =
        () ->
            Streams.produce(
                emitter -> {
                  emitter.emit(new byte[1]);
                  throw RpcException.refuse(UNAVAILABLE, "not here");
                });
    assertFails(UNAVAILABLE, EXECUTED, () -> all(feed.download()));
  }

  @Test
  void aFailedUploadIsNeverTakenForAWholeOne() {
    CompletableFuture<Probe<byte[]>> received = new CompletableFuture<>();
    script.upload =
        items -> {
          received.complete(Probe.on(items));
          received.join().end.join();
          return 0L;
        };
    assertFails(
            CANCELLED,
            EXECUTED,
            () ->
                feed.upload(
                    Streams.produce(
                        emitter -> {
                          throw new IOException("the disk failed");
                        })))
        .hasRootCauseMessage("the disk failed");
    assertThat(failureOf(received.join().end).status()).isEqualTo(CANCELLED);
  }

  @Test
  void aLostConnectionFailsTheSubscriberAndCancelsTheProducer() {
    script.download = () -> endless.of(KIB);
    Iterator<byte[]> items = Streams.consume(feed.download()).iterator();
    items.next();
    relay.cut();
    assertFails(UNAVAILABLE, EXECUTED, () -> items.forEachRemaining(item -> {}));
    endless.awaitCancellation();
  }

  @Test
  void aStreamHasADeadlineOnlyIfItIsGivenOne() {
    script.download =
        () -> Streams.of(List.of(new byte[CallContext.current().deadline().isPresent() ? 1 : 0]));
    assertThat(all(feed.download()).get(0)).isEmpty();

    script.download = () -> endless.of(KIB);
    Probe<byte[]> probe =
        Probe.on(client.with(feed, CallOptions.defaults().deadline(ofMillis(300))).download());
    assertThat(failureOf(probe.end).status()).isEqualTo(DEADLINE_EXCEEDED);
    endless.awaitCancellation();
  }

  @Test
  void closingOrInterruptingAConsumerCancelsTheProducer() {
    script.download = () -> endless.of(KIB);
    try (Stream<byte[]> items = Streams.consume(feed.download())) {
      assertThat(items.limit(500).count()).isEqualTo(500);
    }
    endless.awaitCancellation();

    Iterator<byte[]> items = Streams.consume(feed.download()).iterator();
    items.next();
    Thread.currentThread().interrupt();
    assertThat(failureOf(items::next).status()).isEqualTo(CANCELLED);
    assertThat(Thread.interrupted()).isTrue();
    endless.awaitCancellation();
  }

  @ParameterizedTest
  @EnumSource(names = "NEVER", mode = EnumSource.Mode.EXCLUDE)
  void anErrorFromACodecFailsOnlyItsStream(Bomb.Step step) {
    assertFails(
            BAD_MESSAGE, EXECUTED, () -> all(feed.echo("", Streams.of(List.of(new Bomb(step))), 0)))
        .hasMessageContaining("boom");

    assertThat(
            all(feed.echo("", Streams.of(Collections.nCopies(100, new Bomb(Bomb.Step.NEVER))), 0)))
        .hasSize(100);
    assertThat(relay.acceptedConnections()).isOne();
  }

  @Test
  void anItemOverTheLimitFailsItsStream() {
    script.download = () -> endless.of(13 << 20);
    assertFails(TOO_LARGE, EXECUTED, () -> all(feed.download()))
        .hasMessageContaining("maxMessageBytes");
    endless.awaitCancellation();
  }

  @Test
  void aResultIsColdAndHasOneSubscriber() {
    AtomicInteger calls = new AtomicInteger();
    script.download = () -> Streams.of(List.of(new byte[calls.incrementAndGet()]));
    Flow.Publisher<byte[]> madeFirst = feed.download();

    assertThat(all(feed.download()).get(0)).hasSize(1);
    assertThat(all(madeFirst).get(0)).hasSize(2);
    assertThatThrownBy(() -> all(madeFirst))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("only one subscriber");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void publishersFollowFlowsRulesOfDemand(boolean remote) {
    script.download = () -> Streams.of(Collections.nCopies(1000, new byte[0]));
    Supplier<Flow.Publisher<byte[]>> publisher = remote ? feed::download : script.download;

    Probe<byte[]> greedy = Probe.on(publisher.get());
    IntStream.range(0, 100).parallel().forEach(i -> greedy.subscription.request(Long.MAX_VALUE));
    greedy.end.join();
    greedy.subscription.request(-1);
    greedy.subscription.cancel();
    assertThat(greedy.items).hasSize(1000);

    Probe<byte[]> wrong = Probe.on(publisher.get());
    wrong.subscription.request(0);
    assertThatThrownBy(wrong.end::join).hasCauseInstanceOf(IllegalArgumentException.class);

    script.download = () -> Streams.of(List.of());
    assertThat(Probe.on(remote ? feed.download() : script.download()).end)
        .as("the end needs no demand")
        .succeedsWithin(Expect.PATIENCE);
    assertThatThrownBy(() -> publisher.get().subscribe(null))
        .isInstanceOf(NullPointerException.class);
    assertThat(greedy.brokenRules.get() + wrong.brokenRules.get()).isZero();
  }

  @Test
  void aSubmissionPublisherCanBeServed() {
    SubmissionPublisher<byte[]> publisher = new SubmissionPublisher<>();
    script.download = () -> publisher;
    Probe<byte[]> probe = Probe.on(feed.download());
    probe.subscription.request(Long.MAX_VALUE);
    eventually(() -> assertThat(publisher.hasSubscribers()).isTrue());

    IntStream.range(0, 1000).forEach(i -> publisher.submit(new byte[i]));
    publisher.close();

    probe.end.join();
    assertThat(probe.items.stream().map(item -> item.length)).hasSize(1000).isSorted();
  }

  /** Emits on the requesting thread, as many items as it is told to for each request. */
  private static Flow.Publisher<byte[]> synchronous(int itemsPerRequest) {
    return subscriber ->
        subscriber.onSubscribe(
            new Flow.Subscription() {
              @Override
              public void request(long count) {
                IntStream.range(0, itemsPerRequest).forEach(i -> subscriber.onNext(new byte[0]));
              }

              @Override
              public void cancel() {}
            });
  }

  @Test
  void aPublisherThatEmitsInsideRequestDoesNotRecurse() {
    script.download = () -> synchronous(1);
    try (Stream<byte[]> items = Streams.consume(feed.download())) {
      assertThat(items.limit(20_000).count()).isEqualTo(20_000);
    }
  }

  @Test
  void aPublisherThatBreaksTheRulesFailsItsCall() {
    script.download = () -> synchronous(2);
    assertThatThrownBy(() -> all(feed.download())).hasMessageContaining("not requested");

    script.download =
        () ->
            subscriber -> {
              throw new AssertionError("boom");
            };
    assertFails(APPLICATION_ERROR, EXECUTED, () -> all(feed.download()))
        .hasMessageContaining("boom");
  }

  interface Hasty {
    @NonBlocking
    int count(Flow.Publisher<Integer> items);
  }

  @Test
  void aNonBlockingHandlerCannotStallItsThreadOnAStream() {
    String target =
        rig.serve(builder -> builder.serve(Hasty.class, items -> all(items).size())).target();
    assertThatThrownBy(() -> client.proxy(Hasty.class, target).count(Streams.of(List.of(1))))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("@NonBlocking");
  }
}
