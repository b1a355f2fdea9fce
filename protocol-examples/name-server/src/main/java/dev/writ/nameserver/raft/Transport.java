package dev.writ.nameserver.raft;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.jspecify.annotations.Nullable;

/** Plugs Writ into Ratis as its way to call peers. A group of one has no network, and no port. */
final class Transport implements ServerFactory, RaftServerRpc {
  private static final Duration SNAPSHOT_PART = Duration.ofSeconds(20);

  /** How long entries gather for a follower that the majority did not need. */
  private static final Duration SPARE_PAUSE = Duration.ofMillis(20);

  /** Followers apply this many entries at a time, and the rest at the next heartbeat. */
  private static final int APPLY_STEP = 16;

  /** Ratis makes this from its name, and it then finds the transport among the parameters. */
  public static final class Type implements RpcType {
    @Override
    public String name() {
      return Type.class.getName();
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
      return parameters.getNonNull(name(), Transport.class);
    }
  }

  private final @Nullable PeerNetwork network;
  private final LongSupplier commitIndex;

  Transport(@Nullable PeerNetwork network, LongSupplier commitIndex) {
    this.network = network;
    this.commitIndex = commitIndex;
  }

  Parameters asParameters() {
    Parameters parameters = new Parameters();
    parameters.put(getRpcType().name(), this, Transport.class);
    return parameters;
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    return send(request.getServerRequest(), PeerNetwork.PROMPT, peer -> peer.requestVote(request));
  }

  @Override
  public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    if (!request.hasPreviousLog()
        && request.getEntriesCount() > 0
        && request.getEntries(0).getIndex() > 0) {
      // The follower would refuse it, and Ratis resend it for ever. This sends Appender to the
      // snapshot.
      throw new IllegalStateException("the entry before its next one is only in the snapshot");
    }
    AppendEntriesReplyProto reply =
        network()
            .call(
                idOf(request.getServerRequest()),
                PeerService.Blocking.class,
                PeerNetwork.PROMPT,
                peer -> peer.appendEntries(withCoarseCommit(request)));
    if (wasSpare(request, commitIndex.getAsLong())) {
      LockSupport.parkNanos(SPARE_PAUSE.toNanos());
    }
    return limitToProof(request, reply);
  }

  /** No one reads from a follower, so it need not wake to apply each entry while a write waits. */
  private static AppendEntriesRequestProto withCoarseCommit(AppendEntriesRequestProto request) {
    long commit = request.getLeaderCommit();
    return request.getEntriesCount() == 0
        ? request
        : request.toBuilder().setLeaderCommit(commit - Math.max(commit, 0) % APPLY_STEP).build();
  }

  /**
   * Whether quicker followers have committed all that this one was sent. It then rests, and takes
   * what has come meanwhile in one message and one sync. Those who made the majority never rest,
   * and if one of them falters, this one is needed and stops resting. Nor does one rest that has
   * much to catch up on.
   */
  static boolean wasSpare(AppendEntriesRequestProto request, long commitIndex) {
    int count = request.getEntriesCount();
    return count > 0
        && request.getSerializedSize() < RatisSettings.MESSAGE_BYTES / 8
        && request.getEntries(count - 1).getIndex() <= commitIndex;
  }

  /**
   * A follower answers a heartbeat with the end of its own log, and Ratis 3.2.2's plain appender
   * counts all of that as replicated, although it may be left over from a deposed leader. A
   * heartbeat proves only that the logs agree up to the entry that it names.
   */
  static AppendEntriesReplyProto limitToProof(
      AppendEntriesRequestProto request, AppendEntriesReplyProto reply) {
    if (request.getEntriesCount() > 0
        || reply.getResult() != AppendEntriesReplyProto.AppendResult.SUCCESS) {
      return reply;
    }
    long proven = request.hasPreviousLog() ? request.getPreviousLog().getIndex() : -1;
    return reply.toBuilder().setNextIndex(proven + 1).build();
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    return send(request.getServerRequest(), SNAPSHOT_PART, peer -> peer.installSnapshot(request));
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return send(
        request.getServerRequest(), PeerNetwork.PROMPT, peer -> peer.startLeaderElection(request));
  }

  private <T> T send(
      RaftRpcRequestProto header, Duration deadline, PeerNetwork.Call<PeerService, T> call)
      throws IOException {
    return network().call(idOf(header), PeerService.class, deadline, call);
  }

  private PeerNetwork network() throws IOException {
    if (network == null) {
      throw new IOException("a group of one has no peers");
    }
    return network;
  }

  private static String idOf(RaftRpcRequestProto header) {
    return header.getReplyId().toStringUtf8();
  }

  @Override
  public RpcType getRpcType() {
    return new Type();
  }

  @Override
  public RaftServerRpc newRaftServerRpc(RaftServer server) {
    return this;
  }

  @Override
  public LogAppender newLogAppender(
      RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
    return new Appender(server, leader, follower);
  }

  // The daemon opens and closes the network, and a peer's id holds its address.

  @Override
  public InetSocketAddress getInetSocketAddress() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }

  @Override
  public void start() {}

  @Override
  public void close() {}

  @Override
  public void addRaftPeers(Collection<RaftPeer> peers) {}

  @Override
  public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}
}
