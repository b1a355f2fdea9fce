package dev.writ.tests.faults;

import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static dev.writ.testkit.Relay.Direction.TO_SERVER;
import static dev.writ.tests.Expect.eventually;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.writ.client.RpcClient;
import dev.writ.testkit.ForkedServer;
import dev.writ.testkit.Relay;
import dev.writ.testkit.Relay.Direction;
import dev.writ.tests.Expect;
import dev.writ.tests.Rings;
import dev.writ.tests.Wire;
import dev.writ.tests.faults.Caller.End;
import dev.writ.tests.faults.Caller.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Breaks the network and the server under load, then checks each call against the journal. */
class FaultRunTest {
  private enum Fault {
    CUT,
    CUT_MID_FRAME,
    CUT_HANDSHAKE,
    SPLIT,
    HOLD,
    DROP,
    PAUSE,
    LONG_PAUSE,
    KILL,
    RESTART,
    TRUNCATE_RING,
    OVERWRITE_RING
  }

  /** No relay can stand between the two ends of a ring, so there the memory itself is damaged. */
  private static final Set<Fault> FAULTS =
      Rings.EVERYWHERE
          ? EnumSet.range(Fault.PAUSE, Fault.OVERWRITE_RING)
          : EnumSet.range(Fault.CUT, Fault.RESTART);

  private static final long SEED = Long.getLong("writ.seed", 1);
  private static final int CALLS = Scale.pick(5_000, 1_000_000);
  private static final int CUTS_PER_ROUND = Scale.pick(12, 200);
  private static final int MOST_CALLS_BETWEEN_FAULTS = Scale.pick(500, 2000);

  @RegisterExtension final Rig rig = new Rig();

  private final Random random = new Random(SEED);
  private final Multiset<Fault> inflicted = HashMultiset.create();
  private volatile boolean over;
  private ForkedServer server;
  private Relay relay;
  private Caller caller;

  @ParameterizedTest
  @EnumSource
  @Timeout(value = 10, unit = MINUTES)
  void everyCallEndsOnceWithItsOwnReplyAndATrueOutcome(Wire wire, @TempDir Path folder)
      throws Exception {
    Journal journal = new Journal(folder.resolve("journal"));
    server =
        rig.keep(
            ForkedServer.of(Ledger.Setup.class)
                .property("journal", folder.resolve("journal"))
                .property("io.netty.leakDetection.targetRecords", 0)
                .start());
    relay = rig.relay(server);
    RpcClient client =
        rig.client(
            builder -> builder.deadline(ofMillis(1500)).silenceTimeout(Ledger.Setup.SILENCE));
    caller =
        new Caller(SEED, client, wire.target(Rings.EVERYWHERE ? server.target() : relay.target()));

    List<Thread> threads = Stream.generate(() -> new Thread(this::callUntilOver)).limit(3).toList();
    threads.forEach(Thread::start);
    try {
      while (caller.made.get() < CALLS) {
        playRound();
      }
    } finally {
      over = true;
    }
    eventually(() -> assertThat(threads).noneMatch(Thread::isAlive));
    eventually(() -> assertThat(caller.ended).as("calls that ended").hasValue(caller.made.get()));
    assertAllBytesAreFreeAgain(wire);
    server.stop();
    assertThat(server.log().lines()).noneMatch(line -> line.contains("InternalError"));

    checkAgainst(journal, wire);
  }

  private void callUntilOver() {
    while (!over) {
      caller.makeOne();
    }
  }

  private void playRound() throws InterruptedException {
    List<Fault> round = new ArrayList<>(FAULTS);
    if (Rings.EVERYWHERE) {
      round.addAll(Collections.nCopies(CUTS_PER_ROUND, Fault.TRUNCATE_RING));
      round.addAll(Collections.nCopies(CUTS_PER_ROUND / 20, Fault.OVERWRITE_RING));
    } else {
      round.addAll(Collections.nCopies(CUTS_PER_ROUND, Fault.CUT_MID_FRAME));
      round.addAll(Collections.nCopies(CUTS_PER_ROUND / 20, Fault.CUT_HANDSHAKE));
    }
    Collections.shuffle(round, random);
    for (Fault fault : round) {
      inflict(fault);
      inflicted.add(fault);
      awaitCalls(200 + random.nextInt(MOST_CALLS_BETWEEN_FAULTS - 200));
      relay.heal();
    }
  }

  /** The sleeps are how long the faults last. */
  private void inflict(Fault fault) throws InterruptedException {
    Direction direction = random.nextBoolean() ? TO_SERVER : TO_CLIENT;
    switch (fault) {
      case CUT -> relay.cut();
      case CUT_MID_FRAME -> relay.cutAfter(direction, random.nextInt(20_000));
      case CUT_HANDSHAKE -> {
        relay.hold(direction);
        relay.cut();
        relay.heal();
        relay.cutAfter(direction, random.nextInt(300));
      }
      case SPLIT -> relay.split(direction, 1 + random.nextInt(100));
      case HOLD -> {
        relay.hold(direction);
        Thread.sleep(50);
        relay.heal();
      }
      case DROP -> {
        relay.drop(direction);
        Thread.sleep(50);
        relay.heal();
      }
      case PAUSE, LONG_PAUSE -> {
        server.pause();
        Thread.sleep(fault == Fault.PAUSE ? 50 : Ledger.Setup.SILENCE.toMillis());
        server.resume();
      }
      case KILL -> {
        server.kill();
        server.start();
      }
      case RESTART -> server.restart();
      case TRUNCATE_RING -> Rings.truncate(server.pid(), random.nextInt(1 << 20));
      case OVERWRITE_RING -> Rings.overwrite(server.pid(), random);
    }
  }

  private void awaitCalls(int count) {
    int goal = caller.ended.get() + count;
    eventually(() -> assertThat(caller.ended.get()).as("calls that ended").isGreaterThan(goal));
  }

  /** The largest message needs three quarters of the budget, so a leak would refuse it. */
  private void assertAllBytesAreFreeAgain(Wire wire) {
    Ledger ledger = rig.client().proxy(Ledger.class, wire.target(server.target()));
    byte[] largest = new byte[Ledger.Setup.BUFFERED_BYTES * 3 / 4 - 10_000];
    eventually(() -> assertThat(ledger.weigh(largest)).succeedsWithin(Expect.PATIENCE));
  }

  private void checkAgainst(Journal journal, Wire wire) {
    Multiset<End> ends = HashMultiset.create();
    List<String> untrue = new ArrayList<>(caller.wrongAnswers);
    int ranAgain = 0;
    for (int call = 0; call < caller.made.get(); call++) {
      End end = caller.endOf(call);
      int runs = journal.runsOf(call);
      boolean outcomeIsTrue = end == End.UNKNOWN || (end == End.NOT_EXECUTED) == (runs == 0);
      if (!outcomeIsTrue || (runs > 1 && caller.kindOf(call) != Kind.IDEMPOTENT)) {
        untrue.add(caller.kindOf(call) + " call " + call + " ran " + runs + " times: " + end);
      }
      ends.add(end);
      ranAgain += runs > 1 ? 1 : 0;
    }
    System.out.printf(
        "%s, seed %d: %d calls %s, %d idempotent ones ran again; faults %s%n",
        wire, SEED, ends.size(), ends, ranAgain, inflicted);

    assertThat(untrue).isEmpty();
    assertThat(ends.elementSet()).containsExactlyInAnyOrder(End.values());
    assertThat(ends.count(End.REPLY)).isGreaterThan(ends.size() / 2);
    assertThat(ranAgain).isPositive();
  }
}
