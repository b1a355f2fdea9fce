package dev.writ.nameserver;

import static dev.writ.nameserver.Mirror.patiently;
import static dev.writ.nameserver.storage.DataDirectory.ALONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.names.Entry;
import dev.writ.names.protocol.MemberStatus.Role;
import dev.writ.names.protocol.WriteId;
import dev.writ.nameserver.raft.Formation;
import dev.writ.nameserver.raft.Replica;
import dev.writ.nameserver.registry.Command;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import dev.writ.nameserver.storage.DataDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The leader's side of leases, over a real log, with the order of writes and the clocks in hand.
 */
@Execution(ExecutionMode.CONCURRENT)
class LeaseGrantTest implements Replica.Listener {
  private static final Entry FIRST = Entry.of("/a", "h:1").withLease(1, Duration.ofSeconds(2));
  private static final Entry SECOND = Entry.of("/a", "h:2").withLease(2, Duration.ofSeconds(2));

  private final Registry registry = new Registry();
  private final LeaseKeeper keeper = new LeaseKeeper(registry);
  private DataDirectory directory;
  private Replica replica;
  private Runnable beforeWrite = () -> {};
  private NameHandler handler;

  @BeforeEach
  void start(@TempDir Path dir) throws Exception {
    directory = DataDirectory.open(dir, ALONE, List.of(ALONE));
    replica = new Replica(directory, null, registry, this, task -> new Thread(task).start());
    Formation.startAlone(directory, replica);
    patiently().until(() -> replica.role() == Role.LEADER);
    Capacity capacity =
        new Capacity(
            registry,
            () -> {
              beforeWrite.run();
              return 1L << 40;
            },
            1 << 30);
    Watchers watchers = new Watchers(registry, new HeapShares(1 << 30), Runnable::run);
    handler =
        new NameHandler(() -> "h:1", replica, registry, keeper, numbersAt(1), watchers, capacity);
    while (keeper.hasJustStarted()) {
      keeper.tick(replica.term());
    }
  }

  @AfterEach
  void stop() throws Exception {
    replica.close();
    directory.close();
  }

  @Test
  void aGrantThatAnotherGrantAndItsUnbindOvertakeIsTakenBack() throws Exception {
    beforeWrite =
        () -> {
          apply(new Command.BindIfAbsent(FIRST));
          apply(new Command.Unbind("/a", null));
        };

    assertThat(handler.bindIfAbsent(newWriter(), SECOND)).isFalse();
    assertThat(registry.lookup("/a")).isEmpty();
  }

  @Test
  void suchAGrantIsNotConfirmedToAHolderThatMissedTheAnswer() throws Exception {
    apply(new Command.BindIfAbsent(FIRST));
    apply(new Command.Unbind("/a", null));
    apply(new Command.BindIfAbsent(SECOND));

    assertThat(handler.renew(List.of(SECOND.lease()))).containsExactly(SECOND.lease());
    assertThat(handler.renewAndFence(List.of(SECOND.lease()))).containsExactly(0L);
  }

  @Test
  void aResentGrantSaysYesOnlyWhileItsEntryIsThere() throws Exception {
    WriteId id = newWriter();
    assertThat(handler.bindIfAbsent(id, FIRST)).isTrue();
    assertThat(handler.bindIfAbsent(id, FIRST)).isTrue();

    apply(new Command.Unbind("/a", null));
    assertThat(handler.bindIfAbsent(id, FIRST)).isFalse();
    assertThat(registry.isFree("/a")).as("the first yes may have been heard").isFalse();
  }

  @Test
  void aNewLeaderWaitsOutADisplacedLeaseAfresh() {
    apply(new Command.BindIfAbsent(FIRST));
    apply(new Command.Unbind("/a", null));
    LeaseKeeper successor = new LeaseKeeper(registry);

    long ticks = FIRST.leaseTime().plus(LeaseKeeper.GRACE).dividedBy(LeaseKeeper.TICK);
    for (int i = 0; i < ticks; i++) {
      assertThat(successor.tick(2)).isEmpty();
      assertThat(successor.renew(List.of(FIRST.lease()), 2)).containsExactly(FIRST.lease());
    }
    assertThat(successor.tick(2)).containsExactly(FIRST.lease());
  }

  @Test
  void numbersRiseFromBlockToBlockAndUnderALeaderWhoseClockIsBehind() throws Exception {
    FencingNumbers first = numbersAt(1000);
    long last = 0;
    for (int i = 0; i < 25; i++) {
      long next = first.take(999, 1);
      assertThat(next).isGreaterThan(last);
      last = next + 998;
    }

    long second = numbersAt(1).take(1, 2);
    assertThat(second).isGreaterThan(last);
    assertThat(first.take(1, 3)).isGreaterThan(second);
    assertThat(registry.position().revision()).as("what watchers see").isZero();
  }

  private FencingNumbers numbersAt(long second) {
    return new FencingNumbers(
        registry, replica, InstantSource.fixed(Instant.ofEpochSecond(second)));
  }

  private void apply(Command command) {
    registry.apply(new Write(null, command), 1);
  }

  private static WriteId newWriter() {
    return new WriteId(UUID.randomUUID(), 1);
  }

  @Override
  public void changed() {}

  @Override
  public void failed(String reason) {}
}
