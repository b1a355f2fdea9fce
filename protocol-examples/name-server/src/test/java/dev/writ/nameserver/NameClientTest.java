package dev.writ.nameserver;

import static dev.writ.nameserver.Mirror.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.writ.client.RpcClient;
import dev.writ.names.Entry;
import dev.writ.names.Lease;
import dev.writ.names.NameClient;
import dev.writ.names.NameEvent;
import dev.writ.names.protocol.NameService;
import dev.writ.names.protocol.WriteId;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.RpcException;
import dev.writ.testkit.Relay;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class NameClientTest {
  private static final Entry A = Entry.of("/s/a", "h:1");
  private static final Entry B = Entry.of("/s/b", "h:2");
  private static final Duration SECOND = Duration.ofSeconds(1);

  @TempDir Path dir;

  private final Mirror mirror = new Mirror();
  private LocalRegistry server;
  private NameClient names;

  @BeforeEach
  void start() throws Exception {
    server = new LocalRegistry(dir.resolve("data"));
    names = server.client();
  }

  @AfterEach
  void stop() {
    names.close();
    server.close();
  }

  @Test
  void bindsLooksUpAndUnbinds() {
    Entry second = Entry.of("服务/挨拶", "[::1]:2").withWeight(3).withMetadata(Map.of("zone", "東"));
    names.bind(second);
    names.bind("/服务/挨拶", "h:1");
    names.bind("/服务/挨拶/below", "h:1");
    assertThat(names.lookup("/服务/挨拶/")).containsExactly(second, Entry.of("/服务/挨拶", "h:1"));

    assertThat(names.unbind("/服务/挨拶", "h:1")).isTrue();
    assertThat(names.unbind("/服务/挨拶", "h:1")).isFalse();
    assertThat(names.unbind("/服务/挨拶")).isTrue();
    assertThat(names.list("/")).extracting(Entry::name).containsExactly("/服务/挨拶/below");
  }

  @Test
  void aConditionalBindTellsWhetherItHappened() {
    Entry moved = Entry.of(A.name(), "h:9");
    assertThat(names.bindIfAbsent(A)).isTrue();
    assertThat(names.bindIfAbsent(moved)).isFalse();
    assertThat(names.replace("h:8", moved)).isFalse();
    assertThat(names.replace(A.target(), moved)).isTrue();
    assertThat(names.lookup(A.name())).containsExactly(moved);
  }

  @Test
  void manyEntriesTravelInPages() {
    List<Entry> many =
        IntStream.range(10_000, 15_000).mapToObj(i -> Entry.of("/n/" + i / 3, "h:" + i)).toList();
    names.bindAll(many);
    names.watch("/n", mirror);

    assertThat(names.list("/n")).isEqualTo(many);
    assertThat(names.list("/n", many.get(1), 2)).isEqualTo(many.subList(2, 4));
    mirror.awaitEqualTo(many);
  }

  @Test
  void theServerChecksWhatAForeignClientSends() {
    try (RpcClient client = RpcClient.builder().build()) {
      NameService raw = client.proxy(NameService.class, server.target());
      assertThatIllegalArgumentException()
          .isThrownBy(() -> raw.unbind(new WriteId(UUID.randomUUID(), 1), "/a//b", null))
          .withMessageContaining("two slashes");
      assertThatIllegalArgumentException().isThrownBy(() -> raw.list("/", null, 1001));
    }
  }

  @Test
  void aWriteWhoseReplyIsLostAppliesOnce() throws Exception {
    try (Relay relay = Relay.to(server.target());
        NameClient relayed = NameClient.connect(relay.target())) {
      relayed.bindIfAbsent(B);
      relay.cutAfter(Relay.Direction.TO_CLIENT, 0);

      assertThat(relayed.bindIfAbsent(A)).isTrue();
      assertThat(relay.acceptedConnections()).isGreaterThan(1);
    }
  }

  @Test
  void aServerThatWasNeverThereFailsTheFirstCall() {
    server.close();
    assertThatExceptionOfType(RpcException.class)
        .isThrownBy(() -> names.bind(A))
        .withMessageContaining("reached no name server")
        .matches(e -> e.outcome() == Outcome.NOT_EXECUTED);
  }

  @Test
  void aWatchResumesWithoutAGapAfterALostConnectionAndARestart() throws Exception {
    try (Relay relay = Relay.to(server.target());
        NameClient relayed = NameClient.connect(relay.target())) {
      relayed.watch("/s", mirror);
      mirror.awaitEqualTo(List.of());
      relay.hold(Relay.Direction.TO_CLIENT);
      names.bind(A);
      names.bind("/elsewhere", "h:1");
      names.unbind(A.name());
      relay.cut();
      server.close();
      relay.heal();
      server.start(dir.resolve("data"));
      names.bind(B);

      mirror.awaitEqualTo(List.of(B));
      assertThat(mirror.events())
          .containsExactly(
              new NameEvent.Reset(0, List.of()),
              new NameEvent.Change(1, A, true),
              new NameEvent.Change(3, A, false),
              new NameEvent.Change(4, B, true));
    }
  }

  @Test
  void aRestoredRegistryResetsAWatcherEvenOnceItHasCountedPastIt() throws Exception {
    server.close();
    Path backup = LocalRegistry.copy(dir.resolve("data"), dir.resolve("backup"));
    try (LocalRegistry elsewhere = new LocalRegistry(backup);
        NameClient other = elsewhere.client()) {
      other.bindAll(List.of(B.withWeight(2), B));
    }
    server.start(dir.resolve("data"));
    names.bind(A);
    names.watch("/", mirror);
    mirror.awaitEqualTo(List.of(A));

    server.close();
    server.start(backup);

    mirror.awaitEqualTo(List.of(B));
    assertThat(mirror.events())
        .containsExactly(new NameEvent.Reset(1, List.of(A)), new NameEvent.Reset(2, List.of(B)));
  }

  @Test
  void aHolderThatIsCutOffLosesItsEntryAndBindsItAgain() throws Exception {
    try (Relay relay = Relay.to(server.target());
        NameClient holder = NameClient.connect(relay.target())) {
      Lease lease = holder.lease(A, SECOND);
      long firstId = lease.entry().lease();
      relay.hold(Relay.Direction.TO_SERVER);
      patiently().until(() -> names.lookup(A.name()).isEmpty());
      assertThat(lease.isHeld()).isFalse();

      relay.heal();
      patiently()
          .until(() -> lease.isHeld() && names.lookup(A.name()).equals(List.of(lease.entry())));
      assertThat(lease.entry().lease()).isNotEqualTo(firstId);
      lease.close();
      assertThat(names.lookup(A.name())).isEmpty();
    }
  }

  @Test
  void aHolderDoesNotUndoAPermanentBindOfItsAddress() {
    Entry permanent = A.withWeight(5);
    Lease lease = names.lease(A, SECOND);
    names.bind(permanent);
    // Each try takes a new id, so after two changes a whole try has been made.
    for (int tries = 0; tries < 2; tries++) {
      long id = lease.entry().lease();
      patiently().until(() -> lease.entry().lease() != id);
    }
    assertThat(names.lookup(A.name())).containsExactly(permanent);

    names.unbind(A.name());
    patiently().until(lease::isHeld);
  }

  @Test
  void anExclusiveLeaseComesBackOnlyWhenTheNameIsFree() {
    Entry usurper = Entry.of(A.name(), "h:9");
    Lease lease = names.leaseIfAbsent(A, Duration.ofSeconds(3)).orElseThrow();
    long firstId = lease.entry().lease();
    assertThat(names.leaseIfAbsent(usurper, SECOND)).isEmpty();

    names.replace(A.target(), usurper);
    patiently().until(() -> lease.entry().lease() != firstId);
    assertThat(lease.isHeld()).isFalse();
    assertThat(names.lookup(A.name())).containsExactly(usurper);

    names.unbind(A.name());
    patiently().until(lease::isHeld);
  }
}
