package dev.writ.nameserver.raft;

import dev.writ.rpc.NonBlocking;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;

/** Hands the other members' calls to Ratis. Thread-safe. */
final class PeerHandler implements PeerService {
  private final Formation formation;
  private final Replica replica;
  private final Executor thread;

  /** Ratis expects one call at a time to write the log, even if one has timed out and is resent. */
  private final Semaphore turn = new Semaphore(1);

  PeerHandler(Formation formation, Replica replica, Executor thread) {
    this.formation = formation;
    this.replica = replica;
    this.thread = thread;
  }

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

  /** For the leader that it knows, Ratis only queues the entries. For a new one it may block. */
  @NonBlocking
  @Override
  public CompletableFuture<AppendEntriesReplyProto> appendEntries(
      AppendEntriesRequestProto request) {
    takeTurn();
    Executor where = replica.follows(request.getLeaderTerm()) ? Runnable::run : thread;
    return CompletableFuture.completedFuture(request)
        .thenComposeAsync(replica::appendEntries, where)
        .whenComplete((reply, failure) -> turn.release());
  }

  @Override
  public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request)
      throws IOException {
    takeTurn();
    try {
      return replica.server().installSnapshot(request);
    } finally {
      turn.release();
    }
  }

  private void takeTurn() {
    if (!turn.tryAcquire()) {
      throw RpcException.refuse(Status.OVERLOADED, "an earlier call is still writing the log");
    }
  }

  @Override
  public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException {
    return replica.server().startLeaderElection(request);
  }
}
