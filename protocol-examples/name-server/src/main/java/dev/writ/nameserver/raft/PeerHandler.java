package dev.writ.nameserver.raft;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;

/** Hands the other members' calls to Ratis. */
record PeerHandler(Formation formation, Replica replica) implements PeerService {
  @Override
  public CompletableFuture<Introduction> introduce() {
    return CompletableFuture.completedFuture(formation.introduction());
  }

  @Override
  public void changeMembers(List<String> from, List<String> to) throws IOException {
    replica.changeMembers(Peer.toRaft(from), Peer.toRaft(to));
  }

  @Override
  public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    return replica.server().requestVote(request);
  }

  /** One at a time, as Ratis expects, even when a call has timed out and been sent again. */
  @Override
  public synchronized AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request)
      throws IOException {
    return replica.server().appendEntries(request);
  }

  @Override
  public synchronized InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    return replica.server().installSnapshot(request);
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return replica.server().startLeaderElection(request);
  }
}
