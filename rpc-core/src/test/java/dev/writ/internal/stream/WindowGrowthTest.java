package dev.writ.internal.stream;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.writ.internal.message.Budget;
import dev.writ.rpc.Streams;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.concurrent.MockTicker;
import io.netty.util.concurrent.Ticker;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Streams over a simulated link, in time that the test advances. The receiver's heap is 256 MiB.
 */
class WindowGrowthTest {
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;
  private static final int ITEM = 64 * KIB;

  private final MockTicker clock = Ticker.newMockTicker();
  private final EmbeddedChannel timers = EmbeddedChannel.builder().ticker(clock).build();
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final Budget memory = new Budget(64 * MIB);
  private final StreamBudget budget = new StreamBudget(memory);
  private final StreamBudget senderBudget = new StreamBudget(new Budget(64 * MIB));
  private final SendPermits permits = new SendPermits(timers.eventLoop(), memory.limit());
  private final RoundTrip roundTrip = new RoundTrip(clock);
  private final List<Reader> readers = new ArrayList<>();
  private long oneWayMicros = 25_000;
  private long mostUsed = memory.limit() / 2;

  private final class PausableThread implements Executor {
    private Queue<Runnable> queue = tasks;

    @Override
    public void execute(Runnable task) {
      queue.add(task);
    }

    void pause() {
      queue = new ArrayDeque<>();
    }

    void resume() {
      tasks.addAll(queue);
      queue = tasks;
    }
  }

  /** One stream, whose subscriber and publisher can each be slowed down. */
  private final class Reader implements Flow.Subscriber<Object> {
    final JoinedStream stream;
    final int itemBytes;
    final PausableThread publisher = new PausableThread();
    final PausableThread subscriber = new PausableThread();
    double bytesPerMilli;
    long taken;
    private double wanted;
    private Flow.Subscription subscription;

    Reader(int itemBytes, double mibPerSecond) {
      this.itemBytes = itemBytes;
      takeAt(mibPerSecond);
      Executor link = WindowGrowthTest.this::overLink;
      stream =
          new JoinedStream(
              new JoinedStream.Threads(
                  publisher, tasks::add, link, link, subscriber, timers.eventLoop()),
              senderBudget,
              budget,
              permits);
      stream.onGrant =
          () -> roundTrip.measure(id -> overLink(() -> overLink(() -> roundTrip.answered(id))));
      stream.receiver.follow(roundTrip);
      stream.sender.start(Streams.of(Collections.nCopies(Integer.MAX_VALUE, itemBytes)));
      stream.receiver.subscribe(this);
      readers.add(this);
    }

    void takeAt(double mibPerSecond) {
      bytesPerMilli = mibPerSecond * MIB / 1000;
    }

    /** Asks for a millisecond's items, unless a quarter of a second's are already overdue. */
    void tick() {
      if (wanted - taken * itemBytes < 250 * bytesPerMilli) {
        long before = (long) Math.ceil(wanted / itemBytes);
        wanted += bytesPerMilli;
        long more = (long) Math.ceil(wanted / itemBytes) - before;
        if (more > 0) {
          subscription.request(more);
        }
      }
    }

    /** The bytes that are on their way or wait to be taken. */
    long ahead() {
      return (stream.made - taken) * itemBytes;
    }

    /** Lets a second pass. */
    double mibInASecond() {
      long before = taken;
      pass(1000);
      return (double) (taken - before) * itemBytes / MIB;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
      tick();
    }

    @Override
    public void onNext(Object item) {
      taken++;
    }

    @Override
    public void onError(Throwable thrown) {
      tasks.add(() -> assertThat(thrown).isNull());
    }

    @Override
    public void onComplete() {}
  }

  private void overLink(Runnable frame) {
    var unused = timers.eventLoop().schedule(() -> tasks.add(frame), oneWayMicros, MICROSECONDS);
  }

  private void pass(int millis) {
    long step = Math.min(oneWayMicros, 1000);
    for (long micros = 0; micros < millis * 1000L; micros += step) {
      if (micros % 1000 == 0) {
        readers.forEach(Reader::tick);
      }
      timers.runPendingTasks();
      for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
        task.run();
      }
      assertThat(memory.used()).isLessThanOrEqualTo(mostUsed);
      clock.advance(step, MICROSECONDS);
    }
  }

  /** A stream whose subscriber is never the limit. */
  private Reader fast() {
    return new Reader(ITEM, 1000);
  }

  @AfterEach
  void nothingStaysCountedOrScheduled() {
    readers.forEach(reader -> reader.subscription.cancel());
    pass(100);
    assertThat(memory.used()).isZero();
    assertThat(budget.allowanceToGrow(0)).isEqualTo(16 * MIB);
    assertThat(timers.runScheduledPendingTasks()).as("the next timer").isNegative();
    timers.finishAndReleaseAll();
  }

  @ParameterizedTest
  @ValueSource(ints = {2 * KIB, 64 * KIB, MIB})
  void aLongLinkCarriesWhatTheSubscriberTakesWithTwiceARoundTripOfItAhead(int itemBytes) {
    Reader reader = new Reader(itemBytes, 100);
    pass(2000);

    assertThat(reader.mibInASecond()).isCloseTo(100, withinPercentage(5));
    assertThat(reader.ahead()).isLessThan(12 * MIB);
  }

  @Test
  void aShortLinkKeepsTheUsualWindow() {
    oneWayMicros = 50;
    Reader reader = fast();

    assertThat(reader.mibInASecond()).isGreaterThan(950);
    assertThat(reader.ahead()).isLessThanOrEqualTo(2 * Window.USUAL);
  }

  @Test
  void aSlowSubscriberKeepsTheUsualWindow() {
    Reader reader = new Reader(4 * KIB, 1);
    pass(3000);

    assertThat(reader.ahead()).isLessThanOrEqualTo(Window.USUAL);
  }

  @Test
  void theWindowShrinksWhenItsSubscriberSlowsDown() {
    Reader reader = new Reader(ITEM, 100);
    pass(2000);
    assertThat(reader.ahead()).isGreaterThan(4 * MIB);

    reader.takeAt(2);
    pass(6000);

    assertThat(reader.ahead()).isLessThanOrEqualTo(Window.USUAL + ITEM);
  }

  @Test
  void aWindowMakesWayForAnotherUntilTheyAreAlike() {
    Reader first = fast();
    pass(1000);
    assertThat(first.mibInASecond()).isBetween(280.0, 320.0);

    Reader second = fast();
    pass(1500);

    assertThat(second.mibInASecond()).isCloseTo(first.mibInASecond(), withinPercentage(10));
  }

  @Test
  void aWindowMakesWayForCalls() {
    Reader reader = fast();
    pass(1000);
    assertThat(reader.ahead()).isGreaterThan(15 * MIB);

    Budget.Share calls = memory.newShare();
    calls.take(60 * MIB);
    mostUsed = memory.limit();
    pass(200);

    assertThat(reader.ahead()).isLessThan(3 * MIB);
    calls.giveBack(60 * MIB);
  }

  @Test
  void grownStreamsThatRestLeaveANewOneItsUsualWindow() {
    for (int i = 0; i < 8; i++) {
      Reader reader = fast();
      pass(1000);
      reader.subscriber.pause();
    }
    pass(100);
    assertThat(memory.used()).isGreaterThan(20 * MIB);

    Reader late = new Reader(4 * KIB, 0.1);
    pass(30);

    assertThat(late.ahead()).isGreaterThan(Window.USUAL * 9 / 10);
  }

  @Test
  void sixHundredStreamsThatRestAndResumeStayWithinTheLimit() {
    mostUsed += memory.limit() / 16; // For the items that take turns, with no room reserved.
    for (int i = 0; i < 600; i++) {
      new Reader(ITEM, 100);
    }
    pass(1000);
    readers.forEach(reader -> reader.subscriber.pause());
    pass(1000);
    List<Long> before = readers.stream().map(reader -> reader.taken).toList();

    readers.forEach(reader -> reader.subscriber.resume());
    pass(1000);

    for (int i = 0; i < readers.size(); i++) {
      assertThat(readers.get(i).taken).isGreaterThan(before.get(i));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPublisherThatFallsSilentReturnsItsRoomIfItsReleaseCan(boolean can) {
    Reader silent = fast();
    silent.stream.returnsCredit = can;
    pass(1000);
    silent.publisher.pause();
    pass(2500);

    Reader next = fast();
    pass(1000);
    assertThat(next.mibInASecond()).isCloseTo(can ? 300 : 100, withinPercentage(10));

    next.subscription.cancel();
    silent.publisher.resume();
    pass(1000);
    assertThat(silent.mibInASecond()).isGreaterThan(280);
  }

  @Test
  void aLargeItemFindsNoRoomInAWindowThatWasReturned() throws ProtocolException {
    Window window = new Window(budget, null);
    window.follow(roundTrip);
    int credit = window.refill(0, /* wanted= */ true);
    for (int round = 0; round < 20; round++) {
      ping(50);
      int items = credit / ITEM;
      for (int i = 0; i < items; i++) {
        window.arrive(ITEM);
        credit += window.refill(ITEM, /* wanted= */ false) - ITEM;
      }
    }
    assertThat(credit).isGreaterThan(15 * MIB);

    window.takeBack(credit - Window.USUAL);

    assertThat(window.reserveFor(10 * MIB)).isFalse();
    window.close();
  }

  @Test
  void theRoundTripIsTheShortestSinceTheLastPause() {
    assertThat(List.of(ping(50), ping(20), ping(300))).containsExactly(50L, 20L, 20L);

    clock.advance(10, SECONDS);
    assertThat(ping(80)).isEqualTo(80);

    roundTrip.answered(0);
    roundTrip.answered(Long.MAX_VALUE);
    assertThat(roundTrip.nanos()).isEqualTo(MILLISECONDS.toNanos(80));
  }

  private long ping(int millis) {
    roundTrip.measure(
        id -> {
          clock.advanceMillis(millis);
          roundTrip.answered(id);
        });
    return roundTrip.nanos() / 1_000_000;
  }
}
