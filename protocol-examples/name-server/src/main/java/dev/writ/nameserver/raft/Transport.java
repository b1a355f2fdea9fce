package dev.writ.nameserver.raft;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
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
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plugs Writ into Ratis as its way to call peers. A group of one has no network, and no port. */
final class Transport implements ServerFactory, RaftServerRpc {
  private static final Logger LOG = LoggerFactory.getLogger(Transport.class);
  private static final Duration SNAPSHOT_PART = Duration.ofSeconds(20);

  /** Ratis would try again at once, and read the whole snapshot each time. */
  private static final Duration SNAPSHOT_RETRY = Duration.ofMillis(500);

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

  /** How the leader of a term sends to a follower. */
  private record Follower(long term, LogAppender appender) {}

  private final @Nullable PeerNetwork network;
  private final Replica replica;
  private final Map<String, Follower> followers = new ConcurrentHashMap<>();

  Transport(@Nullable PeerNetwork network, Replica replica) {
    this.network = network;
    this.replica = replica;
  }

  Parameters asParameters() {
    Parameters parameters = new Parameters();
    parameters.put(getRpcType().name(), this, Transport.class);
    return parameters;
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    VoteGuard guard = replica.guard();
    guard.checkMayStand();
    if (!request.getPreVote()) {
      replica.folder().syncLog(); // with its vote for itself
    }
    RequestVoteReplyProto reply =
        send(request.getServerRequest(), PeerNetwork.PROMPT, peer -> peer.requestVote(request));
    // A refusal always counts: it may say that this member has been replaced.
    if (reply.getServerReply().getSuccess()) {
      guard.checkVote(
          idOf(request.getServerRequest()), TermIndex.valueOf(request.getCandidateLastEntry()));
    }
    return reply;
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
        send(request.getServerRequest(), PeerNetwork.PROMPT, peer -> peer.appendEntries(request));
    Follower follower = followers.get(idOf(request.getServerRequest()));
    if (follower != null && follower.term() == request.getLeaderTerm()) {
      correctMatch(follower.appender().getFollower(), request, reply);
    }
    return limitToProof(request, reply);
  }

  /** Keeps Ratis's note of how far a follower's log matches true, where Ratis would not. */
  private static void correctMatch(
      FollowerInfo follower, AppendEntriesRequestProto request, AppendEntriesReplyProto reply) {
    if (reply.getResult() == AppendResult.SUCCESS && request.getEntriesCount() == 0) {
      // If the replies to its entries were lost, a newcomer would wait for the next write.
      follower.updateMatchIndex(RaftReceiver.provenBy(request).getIndex());
    } else if (reply.getResult() == AppendResult.INCONSISTENCY
        && reply.getNextIndex() <= follower.getMatchIndex()) {
      // Ratis never doubts what a follower has confirmed, so it would never send that again.
      LOG.warn(
          "{} has lost entries from {} on, and gets them again",
          follower.getId(),
          reply.getNextIndex());
      follower.setSnapshotIndex(RaftLog.INVALID_LOG_INDEX); // the only way to lower the match
    }
  }

  /**
   * A follower answers a heartbeat with the end of its own log, and Ratis 3.2.2's plain appender
   * counts all of that as replicated, although it may be left over from a deposed leader. A
   * heartbeat proves only that the logs agree up to the entry that it names.
   */
  static AppendEntriesReplyProto limitToProof(
      AppendEntriesRequestProto request, AppendEntriesReplyProto reply) {
    if (request.getEntriesCount() > 0 || reply.getResult() != AppendResult.SUCCESS) {
      return reply;
    }
    return reply.toBuilder().setNextIndex(RaftReceiver.provenBy(request).getIndex() + 1).build();
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    try {
      return send(request.getServerRequest(), SNAPSHOT_PART, peer -> peer.installSnapshot(request));
    } catch (IOException e) {
      LockSupport.parkNanos(SNAPSHOT_RETRY.toNanos());
      throw e;
    }
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return send(
        request.getServerRequest(), PeerNetwork.PROMPT, peer -> peer.startLeaderElection(request));
  }

  private <T> T send(RaftRpcRequestProto header, Duration deadline, PeerNetwork.Call<T> call)
      throws IOException {
    if (network == null) {
      throw new IOException("a group of one has no peers");
    }
    return network.call(idOf(header), deadline, call);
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
    LogAppender appender = new Appender(server, leader, follower);
    followers.put(
        follower.getId().toString(), new Follower(server.getInfo().getCurrentTerm(), appender));
    return appender;
  }

  /**
   * A leader that was elected in the middle of a removal completes it, but goes on sending to the
   * removed member, and Ratis would refuse to add a successor with the same id.
   */
  void forgetRemovedMembers() {
    for (Follower follower : followers.values()) {
      LogAppender appender = follower.appender();
      LeaderState leader = appender.getLeaderState();
      if (appender.isRunning()
          && !leader.isFollowerBootstrapping(appender.getFollower())
          && appender.getServer().getRaftConf().getPeer(appender.getFollowerId()) == null) {
        leader.restart(appender); // which only stops one that is for no member
      }
    }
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
