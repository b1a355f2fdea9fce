package dev.writ.nameserver.raft;

import dev.writ.names.protocol.MemberStatus.Role;
import dev.writ.names.protocol.UnconfirmedException;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import dev.writ.nameserver.storage.DataDirectory;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.CommitInfoProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.SnapshotManagementRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.RaftServerAsynchronousProtocol;
import org.apache.ratis.server.storage.RaftStorage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This member's Ratis server, as the rest of the daemon sees it. Thread-safe. */
public final class Replica implements Closeable {
  static final RaftPeer ALONE = RaftPeer.newBuilder().setId(DataDirectory.ALONE).build();
  private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

  /** Called on Ratis's threads. */
  public interface Listener {
    /** The registry may have changed. */
    void changed();

    /** The member cannot go on. */
    void failed(String reason);
  }

  private final DataDirectory directory;
  private final @Nullable Membership membership;
  private final RegistryMachine machine;
  private final Proposer proposer;
  private final ClientId clientId = ClientId.randomId();
  private final AtomicLong callIds = new AtomicLong();
  private final Object snapshotting = new Object();
  private volatile RaftServer.@Nullable Division division;
  private volatile boolean closed;

  /** Without a membership it runs alone. The thread is for writes that have had to wait. */
  public Replica(
      DataDirectory directory,
      @Nullable Membership membership,
      Registry registry,
      Listener listener,
      Executor thread) {
    this.directory = directory;
    this.proposer = new Proposer(this::append, thread);
    this.membership = membership;
    this.machine = new RegistryMachine(registry, directory, listener);
  }

  /**
   * Starts Ratis. The peers count only until the log names others; with none it waits to be added.
   */
  synchronized void start(List<RaftPeer> peers, @Nullable PeerNetwork network) throws IOException {
    checkOpen();
    RaftGroupId group = RaftGroupId.valueOf(directory.identity().cluster());
    RaftServer.Builder builder =
        RaftServer.newBuilder()
            .setServerId(RaftPeerId.valueOf(directory.identity().member()))
            .setGroup(RaftGroup.valueOf(group, peers))
            .setStateMachine(machine)
            .setProperties(RatisSettings.of(directory.raft(), membership == null))
            .setParameters(new Transport(network, this::commitIndex).asParameters())
            .setOption(RaftStorage.StartupOption.RECOVER);
    RaftServer server = null;
    try {
      server = builder.build();
      server.start();
      division = server.getDivision(group);
    } catch (IOException | RuntimeException e) {
      if (server != null) {
        server.close();
      }
      throw new IOException("cannot start on " + directory.root() + ": " + rootMessage(e), e);
    }
  }

  void checkOpen() throws IOException {
    if (closed) {
      throw new IOException("stopped while starting");
    }
  }

  /** Applies a write on the leader, and returns its result. Any other member refuses. */
  public int write(Write write) throws UnconfirmedException {
    checkLeads();
    return proposer.write(write);
  }

  /** Returns once the writes that were under way have been applied. */
  public void settle() throws UnconfirmedException {
    proposer.settle();
  }

  /** Whether the log has kept writes, and so a cluster's reads too, waiting for this long. */
  public boolean isStalledFor(Duration time) {
    return proposer.isStalledFor(time);
  }

  /** Returns once a read of the registry is linearizable. Any member but the leader refuses. */
  public void prepareRead() {
    checkLeads();
    try {
      if (membership != null) {
        proposer.confirmLeadership();
      }
    } catch (UnconfirmedException e) {
      throw RpcException.refuse(Status.UNAVAILABLE, rootMessage(e));
    }
  }

  /** Refuses the call unless this member believes that it leads. */
  public void checkLeads() {
    if (role() != Role.LEADER) {
      throw RpcException.refuse(Status.UNAVAILABLE, "this member does not lead");
    }
  }

  private CompletableFuture<Message> append(Message entry) throws IOException {
    RaftServer.Division started = started();
    RaftClientRequest request =
        RaftClientRequest.newBuilder()
            .setClientId(clientId)
            .setCallId(callIds.incrementAndGet())
            .setServerId(started.getId())
            .setGroupId(started.getMemberId().getGroupId())
            .setType(RaftClientRequest.writeRequestType())
            .setMessage(entry)
            .build();
    // The server would only pass it to the division, by way of another thread.
    return ((RaftClientAsynchronousProtocol) started)
        .submitClientRequestAsync(request)
        .thenApply(
            reply -> {
              if (!reply.isSuccess()) {
                throw new IllegalStateException("this member has ceased to lead");
              }
              return reply.getMessage();
            });
  }

  /** Whether this member follows in this term already. */
  boolean follows(long term) {
    return role() == Role.FOLLOWER && term() == term;
  }

  CompletableFuture<AppendEntriesReplyProto> appendEntries(AppendEntriesRequestProto request) {
    try {
      return ((RaftServerAsynchronousProtocol) started()).appendEntriesAsync(request);
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  RaftServer server() throws IOException {
    return started().getRaftServer();
  }

  private RaftServer.Division started() throws IOException {
    RaftServer.Division started = division;
    if (started == null) {
      throw new IOException("this member is still starting");
    }
    return started;
  }

  void changeMembers(List<RaftPeer> from, List<RaftPeer> to) throws IOException {
    RaftGroupMemberId self = started().getMemberId();
    SetConfigurationRequest.Arguments change =
        SetConfigurationRequest.Arguments.newBuilder()
            .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
            .setServersInCurrentConf(from)
            .setServersInNewConf(to)
            .build();
    check(
        server()
            .setConfiguration(
                new SetConfigurationRequest(
                    clientId,
                    self.getPeerId(),
                    self.getGroupId(),
                    callIds.incrementAndGet(),
                    change)));
  }

  private static void check(RaftClientReply reply) throws IOException {
    if (!reply.isSuccess()) {
      throw new IOException(rootMessage(reply.getException()));
    }
  }

  public Role role() {
    RaftServer.Division started = division;
    if (started == null) {
      return Role.STARTING;
    }
    DivisionInfo info = started.getInfo();
    if (info.isLeaderReady() && !closed) {
      return Role.LEADER;
    }
    return info.isFollower() ? Role.FOLLOWER : Role.CANDIDATE;
  }

  private long commitIndex() {
    RaftServer.Division started = division;
    return started == null ? -1 : started.getRaftLog().getLastCommittedIndex();
  }

  public long term() {
    RaftServer.Division started = division;
    return started == null ? 0 : started.getInfo().getCurrentTerm();
  }

  /** The members as Ratis has them, or until then as the command line does. None if alone. */
  public List<Peer> members() {
    RaftServer.Division started = division;
    if (membership == null) {
      return List.of();
    }
    if (started == null || started.getRaftConf().getCurrentPeers().isEmpty()) {
      return membership.peers();
    }
    return started.getRaftConf().getCurrentPeers().stream()
        .map(Peer::of)
        .sorted(Comparator.comparing(Peer::toString))
        .toList();
  }

  /** Whether Ratis runs but has no leader. */
  boolean isLeaderless() {
    RaftServer.Division started = division;
    return started != null && started.getInfo().getLeaderId() == null;
  }

  /** Whether Ratis has shut itself down, as it does when the cluster has replaced this member. */
  public boolean hasQuit() {
    RaftServer.Division started = division;
    return started != null && !started.getInfo().isAlive();
  }

  /** About how much log has been applied since the last snapshot. */
  public long logBytes() {
    return machine.logBytes();
  }

  public long snapshotBytes() {
    return machine.snapshotBytes();
  }

  /** Writes a snapshot and drops the log that it covers. */
  public void snapshot() throws IOException {
    synchronized (snapshotting) {
      if (closed) {
        return;
      }
      RaftGroupMemberId self = started().getMemberId();
      machine.draftSnapshot();
      try {
        check(
            server()
                .snapshotManagement(
                    SnapshotManagementRequest.newCreate(
                        clientId,
                        self.getPeerId(),
                        self.getGroupId(),
                        callIds.incrementAndGet(),
                        60_000,
                        1)));
      } finally {
        machine.dropDraft();
      }
    }
  }

  /** Refuses all calls from now on, and fails those that are waiting for the log. */
  public void resign() {
    closed = true;
    proposer.close();
  }

  /** Stops. A leader first hands over, which spares the cluster an election timeout. */
  @Override
  public synchronized void close() throws IOException {
    resign(); // first, because the heir does not wait for our read lease to run out
    RaftServer.Division started = division;
    if (started != null) {
      if (membership != null && started.getInfo().isLeaderReady() && !hasQuit()) {
        handOver(started);
      }
      synchronized (snapshotting) {
        started.getRaftServer().close();
      }
    }
  }

  private void handOver(RaftServer.Division leader) {
    RaftPeerId heir =
        leader.getCommitInfos().stream()
            .filter(member -> !member.getServer().getId().equals(leader.getId().toByteString()))
            .max(Comparator.comparingLong(CommitInfoProto::getCommitIndex))
            .map(member -> RaftPeerId.valueOf(member.getServer().getId()))
            .orElse(leader.getId());
    RaftGroupId group = leader.getMemberId().getGroupId();
    try {
      leader
          .getRaftServer()
          .transferLeadership(
              new TransferLeadershipRequest(
                  clientId, leader.getId(), group, callIds.incrementAndGet(), heir, 1000));
    } catch (IOException e) {
      LOG.info("Could not hand over to {}: {}", heir, rootMessage(e));
    }
  }

  /** Ratis wraps what went wrong in several layers of where. */
  static String rootMessage(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null
        ? rootMessage(cause)
        : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
