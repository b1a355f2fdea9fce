package dev.writ.nameserver.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.names.Entry;
import dev.writ.names.Lease;
import dev.writ.names.NameClient;
import dev.writ.nameserver.raft.Peer;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class LeaseFailoverTest {
  private static final Duration HOUR = Duration.ofHours(1);

  @Test
  void aNewLeaderWaitsForADisplacedHolderAndGivesHigherNumbers(@TempDir Path dir) throws Exception {
    try (LocalCluster cluster = LocalCluster.ofThree(dir);
        NameClient names = cluster.client()) {
      cluster.start(cluster.founders);
      Lease before = names.lease(Entry.of("/before", "h:1"), HOUR);
      // The entry of a holder that is never heard from again.
      names.bind(Entry.of("/lock", "first:1").withLease(7, HOUR));
      names.unbind("/lock");
      cluster.assertReplicasEqual();

      Peer leader = cluster.awaitLeader();
      cluster.stop(leader);
      Lease after = names.leaseIfAbsent(Entry.of("/after", "h:1"), HOUR).orElseThrow();

      assertThat(names.leaseIfAbsent(Entry.of("/lock", "second:1"), HOUR)).isEmpty();
      assertThat(before.fencingNumber()).isPositive().isLessThan(after.fencingNumber());
    }
  }
}
