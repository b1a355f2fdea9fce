package dev.writ.nameserver.raft;

import java.io.IOException;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;

/** Hands vote requests and appends to Ratis. Owned by {@link PeerHandler}'s thread. */
final class RaftReceiver {
  private final Replica replica;

  RaftReceiver(Replica replica) {
    this.replica = replica;
  }

  RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
    replica
        .guard()
        .checkVote(
            request.getServerRequest().getRequestorId().toStringUtf8(),
            TermIndex.valueOf(request.getCandidateLastEntry()));
    RequestVoteReplyProto reply = replica.server().requestVote(request);
    if (!request.getPreVote()) {
      replica.folder().syncLog();
    }
    // Ratis discards a vote that comes with an empty log, in case the voter was wiped. Ours never
    // is, and without the vote of a founder that has had no entry yet, a majority may elect nobody.
    return reply.getLastEntry().getTerm() > 0 ? reply : reply.toBuilder().clearLastEntry().build();
  }

  AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
    VoteGuard guard = replica.guard();
    guard.checkLeader(request.getLeaderTerm());
    TermIndex proven = provenBy(request);
    // Without a previous entry Ratis would commit one too many, which may be a deposed leader's.
    long commit = Math.min(request.getLeaderCommit(), proven.getIndex());
    AppendEntriesReplyProto reply = append(request.toBuilder().setLeaderCommit(commit).build());
    if (!guard.isCaughtUp()
        && reply.getResult() == AppendResult.SUCCESS
        && proven.getTerm() == request.getLeaderTerm()
        && request.getCommitInfosList().stream()
            .allMatch(member -> member.getCommitIndex() <= proven.getIndex())) {
      guard.catchUp(replica.otherMembers());
    }
    return reply;
  }

  /** Where an append overlaps the log, Ratis alone would lose track of who the members are. */
  private AppendEntriesReplyProto append(AppendEntriesRequestProto request) throws IOException {
    if (request.getEntriesCount() == 0
        || request.getEntries(0).getIndex() > replica.lastEntry().getIndex()) {
      return replica.server().appendEntries(request);
    }
    AppendEntriesReplyProto reply =
        replica.log().contains(provenBy(request)) ? confirm(request) : overwrite(request);
    replica.folder().syncLog(); // a new segment may have the name of one that was dropped
    return reply;
  }

  /**
   * Answers for entries that the log has already, by way of a heartbeat. Given the entries, Ratis
   * would forget every change of members that follows them.
   */
  private AppendEntriesReplyProto confirm(AppendEntriesRequestProto request) throws IOException {
    TermIndex last = provenBy(request);
    AppendEntriesReplyProto reply =
        replica
            .server()
            .appendEntries(
                request.toBuilder().clearEntries().setPreviousLog(last.toProto()).build());
    return reply.getResult() == AppendResult.SUCCESS
        ? reply.toBuilder().setMatchIndex(last.getIndex()).setNextIndex(last.getIndex() + 1).build()
        : reply;
  }

  /**
   * Ratis notes an append's changes of members, and then forgets them as it cuts off a deposed
   * leader's entries. So it gets the append twice: the second time there is nothing to cut off.
   */
  private AppendEntriesReplyProto overwrite(AppendEntriesRequestProto request) throws IOException {
    VoteGuard guard = replica.guard();
    guard.setUnsureOfMembers(true);
    try {
      // Ratis would not take entries again that it has committed.
      var uncommitted = request.toBuilder().setLeaderCommit(RaftLog.INVALID_LOG_INDEX).build();
      AppendEntriesReplyProto reply = replica.server().appendEntries(uncommitted);
      return reply.getResult() == AppendResult.SUCCESS
          ? replica.server().appendEntries(request)
          : reply;
    } finally {
      guard.setUnsureOfMembers(false);
    }
  }

  /** The last entry up to which a follower that accepts this request agrees with its leader. */
  static TermIndex provenBy(AppendEntriesRequestProto request) {
    int count = request.getEntriesCount();
    if (count > 0) {
      return TermIndex.valueOf(request.getEntries(count - 1));
    }
    return request.hasPreviousLog()
        ? TermIndex.valueOf(request.getPreviousLog())
        : TermIndex.INITIAL_VALUE;
  }
}
