package dev.writ.nameserver.raft;

import dev.writ.rpc.Protocol;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;

/**
 * What members say to each other, on their Raft ports. It is a Writ protocol too: Ratis's messages
 * are protobufs, for which {@link PeerNetwork} registers codecs.
 */
@Protocol(name = PeerService.NAME, version = 1)
public interface PeerService {
  String NAME = "writ.names.peers";

  /**
   * The same method, for a caller that waits anyway. Whether a call blocks is each side's own
   * business, and a future would reach the caller by way of one more thread.
   */
  @Protocol(name = NAME, version = 1)
  interface Blocking {
    AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException;
  }

  /**
   * Who a member is.
   *
   * @param founders empty until it belongs to a cluster
   */
  record Introduction(UUID nonce, List<UUID> founders, List<String> peers, boolean leads) {}

  CompletableFuture<Introduction> introduce();

  /** Has the leader change the members, if they are still these. Newcomers first catch up. */
  void changeMembers(List<String> from, List<String> to) throws IOException;

  RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException;

  CompletableFuture<AppendEntriesReplyProto> appendEntries(AppendEntriesRequestProto request)
      throws IOException;

  InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException;

  StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
      throws IOException;
}
