package dev.writ.nameserver;

import static dev.writ.nameserver.Mirror.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.writ.client.RpcClient;
import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.NameEvent;
import dev.writ.rpc.RpcException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What only a real process shows: signals, locks and failing writes. */
@Execution(ExecutionMode.CONCURRENT)
class DaemonTest {
  @TempDir Path dir;

  private final Queue<Entry> acknowledged = new ConcurrentLinkedQueue<>();

  @Test
  void everyAcknowledgedNameSurvivesKillNine() throws Exception {
    try (Daemon daemon = Daemon.alone(dir.resolve("data")).start().awaitListening()) {
      CompletableFuture<Void> writers = bindUntilRefused(daemon, 8, "");
      patiently().until(() -> acknowledged.size() > 500);
      daemon.kill();
      writers.join();

      try (NameClient names = NameClient.connect(daemon.start().awaitListening().target())) {
        assertThat(names.list("/")).containsAll(acknowledged);
      }
    }
  }

  @Test
  void aWriteThatTheDiskRefusesFailsAndLosesNothingAcknowledged() throws Exception {
    try (Daemon daemon = Daemon.alone(dir.resolve("data"))) {
      daemon.start("bash", "-c", "ulimit -f 1500 && exec \"$@\"", "bash").awaitListening();
      bindUntilRefused(daemon, 4, "x".repeat(4000)).join();

      assertThat(daemon.awaitExit()).isEqualTo(1);
      assertThat(daemon.log()).contains("writ: cannot write the log: File too large");
      try (NameClient names = NameClient.connect(daemon.start().awaitListening().target())) {
        assertThat(acknowledged).hasSizeGreaterThan(100);
        assertThat(names.list("/")).containsAll(acknowledged);
      }
    }
  }

  @Test
  void itLocksItsDirectoryDropsNoLeaseInAPauseAndDrainsOnSigterm() throws Exception {
    Mirror mirror = new Mirror();
    try (Daemon daemon = Daemon.alone(dir.resolve("data")).start().awaitListening();
        NameClient names = NameClient.connect(daemon.target())) {
      assertThatIOException()
          .isThrownBy(() -> new NameServer(LocalRegistry.settings(daemon.data(), 0)))
          .withMessageEndingWith("is in use by another name server");

      var lease = names.lease(Entry.of("/leased", "h:1"), Duration.ofSeconds(3));
      Entry held = lease.entry();
      names.watch("/", mirror);
      mirror.awaitEqualTo(List.of(held));
      daemon.signal("STOP");
      patiently().until(() -> !lease.isHeld());
      daemon.signal("CONT");
      patiently().until(lease::isHeld);
      assertThat(names.lookup("/leased")).containsExactly(held);
      assertThat(mirror.events()).singleElement().isInstanceOf(NameEvent.Reset.class);

      daemon.signal("TERM");
      assertThat(daemon.awaitExit()).isZero();
      try (LocalRegistry again = new LocalRegistry(daemon.data());
          NameClient other = again.client()) {
        assertThat(other.lookup("/leased")).containsExactly(held);
      }
    }
  }

  private CompletableFuture<Void> bindUntilRefused(Daemon daemon, int writers, String padding) {
    RpcClient client = RpcClient.builder().build();
    try (NameClient patient = NameClient.connect(daemon.target())) {
      patient.bind("/warm-up", "h:1");
    }
    NameClient names = NameClient.connect(daemon.target(), client, Duration.ofSeconds(1));
    return CompletableFuture.allOf(
            IntStream.range(0, writers)
                .mapToObj(
                    w ->
                        CompletableFuture.runAsync(
                            () -> bind(names, w, padding), task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new))
        .whenComplete(
            (done, failure) -> {
              names.close();
              client.close();
            });
  }

  private void bind(NameClient names, int writer, String padding) {
    try {
      for (int i = 0; i < 100_000; i++) {
        Entry entry =
            Entry.of("/" + writer + "/" + i, "h:1").withMetadata(Map.of("padding", padding));
        names.bind(entry);
        acknowledged.add(entry);
      }
    } catch (RpcException expected) {
      // The daemon is gone.
    }
  }
}
