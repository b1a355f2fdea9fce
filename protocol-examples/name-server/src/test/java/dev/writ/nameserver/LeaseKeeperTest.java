package dev.writ.nameserver;

import static dev.writ.nameserver.Mirror.patiently;
import static dev.writ.nameserver.storage.DataDirectory.ALONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.names.Entry;
import dev.writ.names.protocol.MemberStatus.Role;
import dev.writ.nameserver.raft.Formation;
import dev.writ.nameserver.raft.Replica;
import dev.writ.nameserver.registry.Command;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import dev.writ.nameserver.storage.DataDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseKeeperTest {
  private static final long LEASE = 42;
  private static final Duration TIME = Duration.ofSeconds(2);

  private final Registry registry = new Registry();
  private final LeaseKeeper keeper = new LeaseKeeper(registry);

  @BeforeEach
  void bindUnderALeader() {
    keeper.tick(1);
    registry.apply(
        new Write(null, new Command.Bind(List.of(Entry.of("/a", "h:1").withLease(LEASE, TIME)))),
        1);
  }

  @Test
  void aLeaseLastsItsTimeFromTheLastRenewal() {
    assertThat(pass(TIME, 1)).isEmpty();
    assertThat(keeper.renew(List.of(LEASE, 43L), 1)).containsExactly(43L);

    assertThat(pass(TIME, 1)).isEmpty();
    assertThat(keeper.tick(1)).containsExactly(LEASE);
  }

  @Test
  void aLeaseWhoseExpiryIsUnderWayCannotBeRenewed() {
    assertThat(pass(TIME.multipliedBy(2), 1)).containsExactly(LEASE);
    assertThat(keeper.renew(List.of(LEASE), 1)).containsExactly(LEASE);
  }

  @Test
  void aNewLeaderStartsEveryLeaseAfresh() {
    pass(TIME, 1);

    assertThat(pass(TIME.plus(LeaseKeeper.GRACE), 2)).isEmpty();
    assertThat(keeper.tick(2)).containsExactly(LEASE);
  }

  @Test
  void timeInWhichTheLogStallsIsNotCharged(@TempDir Path dir) throws Exception {
    Semaphore applying = new Semaphore(0);
    Replica.Listener stalling =
        new Replica.Listener() {
          @Override
          public void changed() {
            applying.acquireUninterruptibly();
          }

          @Override
          public void failed(String reason) {}
        };
    try (DataDirectory directory = DataDirectory.open(dir, ALONE, List.of(ALONE));
        Replica replica =
            new Replica(directory, null, registry, stalling, task -> new Thread(task).start())) {
      Formation.startAlone(directory, replica);
      patiently().until(() -> replica.role() == Role.LEADER);
      new Thread(
              new FutureTask<>(
                  () -> replica.write(new Write(null, new Command.Unbind("/b", null)))))
          .start();
      long ticks = 2 * TIME.plus(LeaseKeeper.GRACE).dividedBy(LeaseKeeper.TICK);
      try {
        patiently().until(() -> replica.isStalledFor(LeaseKeeper.TICK));
        LongStream.range(0, ticks).forEach(i -> keeper.expire(replica));
        assertThat(keeper.renew(List.of(LEASE), replica.term())).isEmpty();
      } finally {
        applying.release(100);
      }

      replica.settle();
      LongStream.range(0, ticks).forEach(i -> keeper.expire(replica));
      assertThat(registry.leased()).isEmpty();
    }
  }

  private List<Long> pass(Duration time, long term) {
    List<Long> expired = List.of();
    for (long i = time.dividedBy(LeaseKeeper.TICK); i > 0; i--) {
      expired = keeper.tick(term);
    }
    return expired;
  }
}
