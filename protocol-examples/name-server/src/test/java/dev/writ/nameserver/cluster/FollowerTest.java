package dev.writ.nameserver.cluster;

import static dev.writ.nameserver.Mirror.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.names.Entry;
import dev.writ.names.protocol.NameService;
import dev.writ.nameserver.raft.Peer;
import dev.writ.nameserver.registry.Command;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import dev.writ.nameserver.storage.DataDirectory;
import dev.writ.nameserver.storage.Identity;
import dev.writ.nameserver.storage.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.FileChunkProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto.SnapshotChunkProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RaftGroupIdProto;
import org.apache.ratis.proto.RaftProtos.RaftPeerProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** One real member, to which the test speaks as its two peers. */
@Execution(ExecutionMode.CONCURRENT)
class FollowerTest {
  private static final ClientId CLIENT = ClientId.randomId();

  @TempDir Path dir;

  private final List<Peer> peers = LocalCluster.newPeers("127.0.0.1", 3);
  private final Peer self = peers.get(0);
  private final Peer a = peers.get(1);
  private final Peer b = peers.get(2);
  private final List<UUID> founders = List.of(UUID.randomUUID());
  private final RpcClient client = RaftPort.Bytes.client();
  private final RaftPort member = client.proxy(RaftPort.class, self.raftAddress());
  private LocalCluster cluster;
  private long calls;

  /** It then has entry 0, of term 1, which is not committed. */
  @BeforeEach
  void start() throws Exception {
    cluster = new LocalCluster(dir, peers);
    List<String> ids = LocalCluster.ids(peers);
    try (DataDirectory data = DataDirectory.open(cluster.data(self), self.toString(), ids)) {
      data.save(data.identity().with(Identity.Phase.FOUNDING, founders));
    }
    cluster.start(self);
    assertThat(accepts(append(a, 1, null, members(1, 0, peers)))).isTrue();
  }

  @AfterEach
  void stop() {
    cluster.close();
    client.close();
  }

  @Test
  void itNeverAcceptsAnEntryAndVotesForACandidateThatLacksIt() {
    Random random = new Random(1);
    TermIndex last = TermIndex.valueOf(1, 0);
    int accepted = 0;
    for (long term = 2; term < 600; term += 2) {
      assertThat(accepts(append(a, term, last))).isTrue();
      LogEntryProto entry = batch(term, last.getIndex() + 1);
      var append = member.appendEntries(append(a, term, last, entry).build());
      for (long end = System.nanoTime() + random.nextInt(100_000); System.nanoTime() < end; ) {
        Thread.onSpinWait();
      }
      boolean voted = grants(term + 1, last);

      if (append.join().getServerReply().getSuccess()) {
        assertThat(voted).as("voted in term %d", term + 1).isFalse();
        last = TermIndex.valueOf(entry);
        accepted++;
      }
    }
    assertThat(accepted).isPositive();
  }

  @Test
  void itDoesNotVoteAsIfItsLogWereGoneWhileItLoadsASnapshot() throws Exception {
    assertThat(accepts(append(a, 1, TermIndex.valueOf(1, 0), batch(1, 1)))).isTrue();

    assertThat(accepts(snapshot(a, 1, TermIndex.valueOf(1, 9), 8000, peers))).isTrue();

    assertThat(grants(2, TermIndex.valueOf(1, 0))).isFalse();
    assertThat(grants(3, TermIndex.valueOf(1, 9))).isTrue();
  }

  @Test
  void aHeartbeatThatNamesNoEntryCommitsNone() {
    assertThat(accepts(append(b, 2, null).setLeaderCommit(0))).isTrue();

    assertThat(accepts(append(b, 2, null, members(2, 0, peers)))).isTrue();
  }

  @Test
  void aLateAppendDoesNotUndoAChangeOfMembers() {
    var first = append(a, 1, TermIndex.valueOf(1, 0), batch(1, 1));
    assertThat(accepts(first)).isTrue();
    assertThat(accepts(append(a, 1, TermIndex.valueOf(1, 1), members(1, 2, List.of(self, a)))))
        .isTrue();

    member.appendEntries(first.build()).handle((reply, failure) -> true).join();

    assertThat(member.introduce().join().peers()).hasSize(2);
  }

  @Test
  void anAppendOfEntriesThatItHasDoesNotUndoALaterChangeOfMembers() {
    TermIndex first = TermIndex.valueOf(1, 0);
    assertThat(accepts(append(a, 1, first, batch(1, 1), members(1, 2, List.of(self, b))))).isTrue();

    var reply = member.appendEntries(append(b, 2, first, batch(1, 1)).build()).join();

    assertThat(member.introduce().join().peers()).hasSize(2);
    assertThat(reply.getServerReply().getSuccess()).isTrue();
    assertThat(reply.getNextIndex()).isEqualTo(2);
  }

  /** A successor that missed it would wait for ever to be admitted. */
  @Test
  void aChangeOfMembersCountsWhenItOverrulesADeposedLeadersEntry() {
    TermIndex first = TermIndex.valueOf(1, 0);
    assertThat(accepts(append(a, 1, first, batch(1, 1)))).isTrue();

    assertThat(accepts(append(b, 2, first, members(2, 1, List.of(self, b))).setLeaderCommit(1)))
        .isTrue();

    assertThat(member.introduce().join().peers()).isEqualTo(LocalCluster.ids(List.of(self, b)));
  }

  @Test
  void aDeposedLeadersSnapshotDoesNotChangeTheMembers() throws Exception {
    assertThat(accepts(append(b, 2, TermIndex.valueOf(1, 0)))).isTrue();

    assertThat(accepts(snapshot(a, 1, TermIndex.valueOf(1, 9), 1, List.of(self, a)))).isFalse();

    assertThat(member.introduce().join().peers()).hasSize(3);
  }

  @Test
  void aLogThatGoesOnPastASnapshotIsKept() throws Exception {
    assertThat(accepts(append(a, 1, TermIndex.valueOf(1, 0), batch(1, 1), batch(1, 2)))).isTrue();

    assertThat(accepts(snapshot(a, 1, TermIndex.valueOf(1, 1), 0, peers))).isTrue();

    assertThat(accepts(append(a, 1, TermIndex.valueOf(1, 2), batch(1, 3)))).isTrue();
  }

  /** As a leader it would pass them on for committed. */
  @Test
  void aDeposedLeadersEntriesGoWhenASnapshotOverrulesThem() throws Exception {
    assertThat(accepts(append(a, 1, TermIndex.valueOf(1, 0), batch(1, 1), batch(1, 2)))).isTrue();

    assertThat(accepts(snapshot(b, 2, TermIndex.valueOf(2, 1), 3, peers))).isTrue();

    patiently()
        .until(() -> client.proxy(NameService.class, self.target()).status().join().names() == 3);
    assertThat(accepts(append(b, 2, TermIndex.valueOf(1, 1)))).isFalse();
    assertThat(accepts(append(b, 2, TermIndex.valueOf(2, 1), batch(2, 2)))).isTrue();
  }

  @Test
  void anUnsoundSnapshotIsRefusedBeforeItReplacesTheOldOne() throws Exception {
    assertThat(accepts(snapshot(a, 1, TermIndex.valueOf(1, 5), 2, peers))).isTrue();
    NameService status = client.proxy(NameService.class, self.target());
    patiently().until(() -> status.status().join().names() == 2);
    byte[] rotten = snapshotOf(3);
    rotten[30]++;

    CompletableFuture<?> install =
        member.installSnapshot(snapshot(a, 1, TermIndex.valueOf(1, 9), rotten, peers).build());

    assertThat(install)
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .withMessageContaining("its checksum is wrong");
    cluster.start(self);
    assertThat(status.status().join().names()).isEqualTo(2);
  }

  @Test
  void aMessageLargerThanAnyOfRaftsIsRefused() throws Exception {
    var huge = snapshot(a, 1, TermIndex.valueOf(1, 9), new byte[2 << 20], peers);

    assertThat(member.installSnapshot(huge.build()))
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .withMessageContaining("TOO_LARGE");
  }

  private boolean accepts(AppendEntriesRequestProto.Builder request) {
    return member.appendEntries(request.build()).join().getServerReply().getSuccess();
  }

  private boolean accepts(InstallSnapshotRequestProto.Builder request) {
    return member.installSnapshot(request.build()).join().getServerReply().getSuccess();
  }

  private boolean grants(long term, TermIndex last) {
    var request =
        RequestVoteRequestProto.newBuilder()
            .setServerRequest(from(b))
            .setCandidateTerm(term)
            .setCandidateLastEntry(last.toProto());
    return member.requestVote(request.build()).join().getServerReply().getSuccess();
  }

  private AppendEntriesRequestProto.Builder append(
      Peer leader, long term, TermIndex previous, LogEntryProto... entries) {
    var request =
        AppendEntriesRequestProto.newBuilder()
            .setServerRequest(from(leader))
            .setLeaderTerm(term)
            .setLeaderCommit(-1)
            .addAllEntries(List.of(entries));
    return previous == null ? request : request.setPreviousLog(previous.toProto());
  }

  private InstallSnapshotRequestProto.Builder snapshot(
      Peer leader, long term, TermIndex at, int names, List<Peer> members) throws Exception {
    return snapshot(leader, term, at, snapshotOf(names), members);
  }

  private InstallSnapshotRequestProto.Builder snapshot(
      Peer leader, long term, TermIndex at, byte[] file, List<Peer> members) throws Exception {
    var whole =
        FileChunkProto.newBuilder()
            .setFilename("sm/snapshot." + at.getTerm() + "_" + at.getIndex())
            .setData(ByteString.copyFrom(file))
            .setFileDigest(ByteString.copyFrom(MessageDigest.getInstance("MD5").digest(file)))
            .setDone(true);
    return InstallSnapshotRequestProto.newBuilder()
        .setServerRequest(from(leader))
        .setLeaderTerm(term)
        .setLastRaftConfigurationLogEntryProto(members(0, 0, members))
        .setSnapshotChunk(
            SnapshotChunkProto.newBuilder()
                .setRequestId(UUID.randomUUID().toString())
                .setTermIndex(at.toProto())
                .addFileChunks(whole)
                .setDone(true));
  }

  private byte[] snapshotOf(int names) throws IOException {
    Registry registry = new Registry();
    List<Entry> entries =
        IntStream.range(0, names).mapToObj(i -> Entry.of("/" + i, "h:1")).toList();
    registry.apply(new Write(null, new Command.Bind(entries)), 1);
    Path file = dir.resolve("snapshot");
    SnapshotFile.write(file, registry.image());
    return Files.readAllBytes(file);
  }

  /** One without writes. */
  private static LogEntryProto batch(long term, long index) {
    return LogEntryProto.newBuilder()
        .setTerm(term)
        .setIndex(index)
        .setStateMachineLogEntry(
            StateMachineLogEntryProto.newBuilder()
                .setClientId(CLIENT.toByteString())
                .setCallId(index)
                .setLogData(ByteString.copyFrom(new byte[Long.BYTES])))
        .build();
  }

  private static LogEntryProto members(long term, long index, List<Peer> members) {
    var list = RaftConfigurationProto.newBuilder();
    members.forEach(
        peer ->
            list.addPeers(
                RaftPeerProto.newBuilder().setId(idOf(peer)).setAddress(peer.raftAddress())));
    return LogEntryProto.newBuilder()
        .setTerm(term)
        .setIndex(index)
        .setConfigurationEntry(list)
        .build();
  }

  private RaftRpcRequestProto.Builder from(Peer peer) {
    ByteString group = RaftGroupId.valueOf(Identity.clusterOf(founders)).toByteString();
    return RaftRpcRequestProto.newBuilder()
        .setRaftGroupId(RaftGroupIdProto.newBuilder().setId(group))
        .setRequestorId(idOf(peer))
        .setReplyId(idOf(self))
        .setCallId(calls++);
  }

  private static ByteString idOf(Peer peer) {
    return ByteString.copyFromUtf8(peer.toString());
  }
}
