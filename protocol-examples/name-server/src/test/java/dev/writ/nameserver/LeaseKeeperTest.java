package dev.writ.nameserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.names.Entry;
import dev.writ.nameserver.registry.Command;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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

  private List<Long> pass(Duration time, long term) {
    List<Long> expired = List.of();
    for (long i = time.dividedBy(LeaseKeeper.TICK); i > 0; i--) {
      expired = keeper.tick(term);
    }
    return expired;
  }
}
