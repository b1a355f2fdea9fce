package dev.writ.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.internal.message.Budget;
import dev.writ.internal.message.Payload;
import dev.writ.internal.threads.Mailbox;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.StreamThrottle;
import dev.writ.rpc.Status;
import dev.writ.rpc.Streams;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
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

/**
 * A {@link StreamSender} joined to a {@link StreamReceiver}. Each thread is a queue of tasks, and a
 * seed decides which runs next. An item is a number, and is sent as that many bytes.
 */
class StreamEndsTest {
  private static final int MIB = 1 << 20;
  private static final int UNENCODABLE = -1;
  private static final int UNDECODABLE = 13;
  private static final String COMPLETED = "completed";

  private final Random random = new Random(0);
  private final Queue<Runnable> publisherThread = new ArrayDeque<>();
  private final Queue<Runnable> sendingLoop = new ArrayDeque<>();
  private final Queue<Runnable> receivingLoop = new ArrayDeque<>();
  private final Queue<Runnable> subscriberThread = new ArrayDeque<>();
  private final EmbeddedChannel channel = new EmbeddedChannel();

  private final Budget senderMemory = new Budget(16 * MIB);
  private final Budget receiverMemory = new Budget(4 * MIB);
  private final SendPermits permits = new SendPermits(channel.eventLoop(), receiverMemory.limit());
  private final StreamThrottle throttle = new StreamThrottle();
  private final StreamSender sender =
      new StreamSender(
          new Sending(), publisherThread::add, throttle, new StreamBudget(senderMemory));
  private final StreamReceiver receiver =
      new StreamReceiver(
          new Receiving(), subscriberThread::add, new StreamBudget(receiverMemory), null);
  private final Recorder subscriber = new Recorder();

  private int made;
  private int sent;
  private boolean publisherCancelled;

  private final class Sending implements StreamSender.Port {
    @Override
    public Payload encode(Object item) throws IOException {
      made++;
      if (item.equals(UNENCODABLE)) {
        throw new IOException("cannot encode");
      }
      return Payload.of(new byte[(Integer) item]);
    }

    @Override
    public void post(Mailbox.Task task) {
      sendingLoop.add(task);
    }

    @Override
    public void postQuestion(Mailbox.Task task) {
      sendingLoop.add(task);
    }

    @Override
    public Outbox.Queued send(Payload item) {
      sent++;
      receivingLoop.add(
          () -> {
            try {
              receiver.offer(item);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
      return null;
    }

    @Override
    public void ask(int bytes, Runnable admitted) {
      receivingLoop.add(
          () -> receiver.need(permits.newNeed(bytes, () -> sendingLoop.add(admitted))));
    }

    @Override
    public void withdrawQuestion() {}

    @Override
    public boolean failsAfterItems() {
      return true;
    }

    @Override
    public void completed() {
      sendingLoop.add(() -> receivingLoop.add(receiver::complete));
    }

    @Override
    public void publisherFailed(Throwable thrown) {
      sendingLoop.add(() -> receivingLoop.add(() -> receiver.fail(() -> thrown)));
    }

    @Override
    public void encodingFailed(Throwable thrown) {
      publisherFailed(thrown);
    }
  }

  private final class Receiving implements StreamReceiver.Port {
    @Override
    public void subscribed(int credit) {
      grant(credit);
    }

    @Override
    public Object decode(Payload item, HeldMemory holder) throws IOException {
      if (item.size() == UNDECODABLE) {
        throw new IOException("cannot decode");
      }
      return item.size();
    }

    @Override
    public void grant(int credit) {
      sendingLoop.add(() -> sender.addCredit(credit));
    }

    @Override
    public void reject(Status status, String reason) {
      throw new AssertionError(reason);
    }

    @Override
    public void cancelled() {
      sendingLoop.add(sender::stop);
    }

    @Override
    public Throwable decodingFailed(Throwable thrown) {
      return thrown;
    }
  }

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
    int ahead = made;
    assertThat(ahead * 500).isBetween(Window.LARGEST / 2, Window.LARGEST);

    assertThat(request(5000)).hasSize(5000);
    assertThat(made).isBetween(5000, 5000 + ahead + 1);

    subscriber.subscription.cancel();
    settle();
    assertThat(publisherCancelled).isTrue();
  }

  @Test
  void anItemTooLargeToReserveRoomForStaysWithTheSenderUntilItIsWanted() {
    start(List.of(2 * MIB));
    assertThat(sent).isZero();
    assertThat(senderMemory.used()).isGreaterThanOrEqualTo(2 * MIB);

    assertThat(request(1)).containsExactly(2 * MIB, COMPLETED);
  }

  @Test
  void anItemThatIsHeldBackIsDroppedWhenTheSubscriberCancels() {
    start(List.of(2 * MIB));
    subscriber.subscription.cancel();
    settle();
    assertThat(made).isOne();
    assertThat(sent).isZero();
  }

  @Test
  void nothingIsMadeWhileTheConnectionIsFull() {
    throttle.enter(MIB);
    start(List.of(1));
    assertThat(request(1)).isEmpty();
    assertThat(made).isZero();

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
    startAnswering(() -> sender.onNext(made == 0 ? 1 : UNENCODABLE));
    assertThat(request(5)).containsExactly(1, "cannot encode");
    assertThat(publisherCancelled).isTrue();
  }

  @Test
  void anItemThatCannotBeDecodedFailsTheStreamAndCancelsThePublisher() {
    startAnswering(() -> sender.onNext(made == 1 ? UNDECODABLE : 1));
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
