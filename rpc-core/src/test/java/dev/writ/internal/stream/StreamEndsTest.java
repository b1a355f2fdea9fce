package dev.writ.internal.stream;

import static dev.writ.internal.stream.JoinedStream.UNDECODABLE;
import static dev.writ.internal.stream.JoinedStream.UNENCODABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.internal.message.Budget;
import dev.writ.internal.message.Payload;
import dev.writ.internal.transport.StreamThrottle;
import dev.writ.rpc.Streams;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A {@link JoinedStream} in which each thread is a queue, and a seed decides which runs next. */
class StreamEndsTest {
  private static final int MIB = 1 << 20;
  private static final String COMPLETED = "completed";

  private final Random random = new Random(0);
  private final Queue<Runnable> publisherThread = new ArrayDeque<>();
  private final Queue<Runnable> sendingLoop = new ArrayDeque<>();
  private final Queue<Runnable> receivingLoop = new ArrayDeque<>();
  private final Queue<Runnable> subscriberThread = new ArrayDeque<>();
  private final EmbeddedChannel channel = new EmbeddedChannel();

  private final Budget senderMemory = new Budget(16 * MIB);
  private final Budget receiverMemory = new Budget(4 * MIB);
  private final JoinedStream stream =
      new JoinedStream(
          new JoinedStream.Threads(
              publisherThread::add,
              sendingLoop::add,
              receivingLoop::add,
              sendingLoop::add,
              subscriberThread::add,
              channel.eventLoop()),
          new StreamBudget(senderMemory),
          new StreamBudget(receiverMemory),
          new SendPermits(channel.eventLoop(), receiverMemory.limit()));
  private final StreamThrottle throttle = stream.throttle;
  private final StreamSender sender = stream.sender;
  private final StreamReceiver receiver = stream.receiver;
  private final Recorder subscriber = new Recorder();

  private boolean publisherCancelled;

  /** Keeps the items, and then the failure's message or {@link #COMPLETED}. */
  private static final class Recorder implements Flow.Subscriber<Object> {
    final List<Object> signals = new ArrayList<>();
    Flow.Subscription subscription;

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
    }

    @Override
    public void onNext(Object item) {
      signals.add(item);
    }

    @Override
    public void onError(Throwable thrown) {
      signals.add(thrown.getMessage());
    }

    @Override
    public void onComplete() {
      signals.add(COMPLETED);
    }
  }

  @AfterEach
  void nothingStaysCounted() {
    subscriber.subscription.cancel();
    settle();
    assertThat(receiverMemory.used()).isZero();
    assertThat(senderMemory.used()).isZero();
    assertThat(throttle.isOpen()).isTrue();
    channel.finishAndReleaseAll();
  }

  private void start(Flow.Publisher<?> publisher) {
    sender.start(publisher);
    receiver.subscribe(subscriber);
    settle();
  }

  private void start(List<Integer> items) {
    start(Streams.of(items));
  }

  /** Starts a publisher that answers each request with this action. */
  private void startAnswering(Runnable onRequest) {
    start(
        unused ->
            sender.onSubscribe(
                new Flow.Subscription() {
                  @Override
                  public void request(long count) {
                    onRequest.run();
                  }

                  @Override
                  public void cancel() {
                    publisherCancelled = true;
                  }
                }));
  }

  private boolean runOneTask() {
    channel.runPendingTasks();
    List<Queue<Runnable>> busy =
        Stream.of(publisherThread, sendingLoop, receivingLoop, subscriberThread)
            .filter(thread -> !thread.isEmpty())
            .toList();
    if (!busy.isEmpty()) {
      busy.get(random.nextInt(busy.size())).remove().run();
    }
    return !busy.isEmpty();
  }

  private void settle() {
    while (runOneTask()) {}
  }

  private List<Object> request(long count) {
    subscriber.subscription.request(count);
    settle();
    return subscriber.signals;
  }

  @Test
  void theSubscriberGetsWhatItRequestsAndThenTheEnd() {
    start(List.of(1, 0, 3));
    assertThat(subscriber.signals).isEmpty();
    assertThat(request(2)).containsExactly(1, 0);
    assertThat(request(1)).containsExactly(1, 0, 3, COMPLETED);
  }

  @Test
  void anEmptyStreamEndsWithoutARequest() {
    start(List.of());
    assertThat(subscriber.signals).containsExactly(COMPLETED);
  }

  @Test
  void thePublisherStopsOneWindowAheadOfTheSubscriberAndIsCancelledWithIt() {
    startAnswering(() -> sender.onNext(500));
    int ahead = stream.made;
    assertThat(ahead * 500).isBetween(Window.USUAL / 2, Window.USUAL);

    assertThat(request(5000)).hasSize(5000);
    assertThat(stream.made).isBetween(5000, 5000 + ahead + 1);

    subscriber.subscription.cancel();
    settle();
    assertThat(publisherCancelled).isTrue();
  }

  @Test
  void anItemTooLargeToReserveRoomForStaysWithTheSenderUntilItIsWanted() {
    start(List.of(2 * MIB));
    assertThat(stream.sent).isZero();
    assertThat(senderMemory.used()).isGreaterThanOrEqualTo(2 * MIB);

    assertThat(request(1)).containsExactly(2 * MIB, COMPLETED);
  }

  @Test
  void anItemThatIsHeldBackIsDroppedWhenTheSubscriberCancels() {
    start(List.of(2 * MIB));
    subscriber.subscription.cancel();
    settle();
    assertThat(stream.made).isOne();
    assertThat(stream.sent).isZero();
  }

  @Test
  void nothingIsMadeWhileTheConnectionIsFull() {
    throttle.enter(MIB);
    start(List.of(1));
    assertThat(request(1)).isEmpty();
    assertThat(stream.made).isZero();

    throttle.leave(MIB, null);
    settle();
    assertThat(subscriber.signals).containsExactly(1, COMPLETED);
  }

  @Test
  void aFailureComesAfterTheItemsBeforeItEvenOneThatIsHeldBack() {
    startAnswering(
        () -> {
          sender.onNext(2 * MIB);
          sender.onError(new IOException("gave up"));
        });
    assertThat(subscriber.signals).isEmpty();
    assertThat(request(1)).containsExactly(2 * MIB, "gave up");
  }

  @Test
  void anItemThatCannotBeEncodedFailsTheStreamAndCancelsThePublisher() {
    startAnswering(() -> sender.onNext(stream.made == 0 ? 1 : UNENCODABLE));
    assertThat(request(5)).containsExactly(1, "cannot encode");
    assertThat(publisherCancelled).isTrue();
  }

  @Test
  void anItemThatCannotBeDecodedFailsTheStreamAndCancelsThePublisher() {
    startAnswering(() -> sender.onNext(stream.made == 1 ? UNDECODABLE : 1));
    assertThat(request(5)).containsExactly(1, "cannot decode");
    assertThat(publisherCancelled).isTrue();
  }

  @Test
  void aPublisherThatThrowsFromRequestFailsTheStream() {
    startAnswering(
        () -> {
          throw new IllegalStateException("broken");
        });
    assertThat(subscriber.signals).containsExactly("broken");
    assertThat(publisherCancelled).isTrue();
  }

  @Test
  void aPublisherThatEmitsUnaskedFailsTheStream() {
    startAnswering(
        () -> {
          sender.onNext(1);
          sender.onNext(2);
        });
    assertThat(request(5))
        .containsExactly(1, "The publisher emitted an item that was not requested");
  }

  @Test
  void anItemWithoutCreditIsRefused() {
    start(Collections.nCopies(10_000, 500));
    assertThatThrownBy(() -> receiver.offer(Payload.empty()))
        .isInstanceOf(ProtocolException.class)
        .hasMessage("a stream item came without credit");
  }

  @Test
  void aSenderCannotReturnMoreCreditThanItHas() {
    startAnswering(() -> {});
    assertThatThrownBy(() -> receiver.creditReturned(Window.USUAL + 1))
        .isInstanceOf(ProtocolException.class)
        .hasMessage("a stream returned 262145 bytes of credit, but had only 262144");
  }

  @Test
  void anAbortDropsTheItemsThatWait() {
    start(List.of(1, 2));
    receiver.abort(() -> new IOException("cancelled"));
    assertThat(request(2)).containsExactly("cancelled");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void itemsOfAnySizeArriveInOrderWithinTheBudgetHoweverThreadsTakeTurns(long seed) {
    random.setSeed(seed);
    List<Integer> items =
        Stream.generate(() -> 2 * random.nextInt(1 << random.nextInt(20))).limit(400).toList();
    sender.start(Streams.of(items));
    receiver.subscribe(subscriber);

    int requested = 0;
    while (!subscriber.signals.contains(COMPLETED)) {
      boolean idle = !runOneTask();
      if (idle) {
        assertThat(subscriber.signals).as("all that was requested").hasSize(requested);
      }
      if (idle || random.nextInt(40) == 0) {
        int more = 1 + random.nextInt(10);
        subscriber.subscription.request(more);
        requested += more;
      }
      assertThat(receiverMemory.used()).isLessThanOrEqualTo(receiverMemory.limit() / 2);
    }

    assertThat(subscriber.signals.subList(0, subscriber.signals.size() - 1)).isEqualTo(items);
  }
}
