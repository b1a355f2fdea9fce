package dev.writ.nameserver.raft;

import dev.writ.client.RpcClient;
import dev.writ.names.protocol.MemberStatus.Role;
import dev.writ.nameserver.storage.DataDirectory;
import dev.writ.nameserver.storage.Identity;
import dev.writ.nameserver.storage.Identity.Phase;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.client.RaftClient;
import org.apache.ratis.client.RaftClientConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.retry.RetryPolicies;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which Raft group a member belongs to, and starts its replica in it.
 *
 * <p>Each new directory draws a nonce. When all of the peers are new, their nonces together name
 * the cluster, so no later cluster on the same addresses can mix its log with this one's. A new
 * directory that meets a cluster founded without it has forgotten, or never made, the promises of
 * the member whose place it takes; so it is added afresh, and votes only when it has caught up.
 *
 * <p>Used by the thread that runs the daemon, but for {@link #introduce}.
 */
public final class Formation implements Introductions {
  private static final Logger LOG = LoggerFactory.getLogger(Formation.class);
  private static final long PAUSE_MILLIS = 100;
  private static final long ADMISSION_MILLIS = Duration.ofMinutes(5).toMillis();

  private final DataDirectory directory;
  private final Replica replica;
  private final Membership membership;
  private final RpcClient client;
  private String waitingFor = "";

  /** The client is for asking the peers. */
  public Formation(
      DataDirectory directory, Replica replica, Membership membership, RpcClient client) {
    this.directory = directory;
    this.replica = replica;
    this.membership = membership;
    this.client = client;
  }

  /** Starts a replica that has no peers. */
  public static void startAlone(DataDirectory directory, Replica replica) throws IOException {
    Identity identity = directory.identity();
    if (identity.phase() == Phase.NEW) {
      directory.save(identity.with(Phase.FOUNDING, List.of(identity.nonce())));
    }
    resume(directory, replica, List.of(Replica.ALONE));
  }

  /** Starts the replica. If it has to wait for others to found the cluster, it says so first. */
  public void start(Runnable onWaiting) throws IOException, InterruptedException {
    while (directory.identity().phase() == Phase.NEW) {
      Map<Peer, Introduction> others = survey();
      UUID nonce = directory.identity().nonce();
      List<UUID> founders = foundersAmong(others, nonce);
      if (founders == null) {
        onWaiting.run();
        List<Peer> absent = new ArrayList<>(membership.peers());
        absent.remove(membership.self());
        absent.removeIf(peer -> others.containsKey(peer) && agrees(others.get(peer)));
        waitFor(absent + " to start with the same --peers: a new cluster needs all of its members");
      } else if (founders.contains(nonce)) {
        directory.save(directory.identity().with(Phase.FOUNDING, founders));
      } else {
        Optional<Introduction> leader =
            others.values().stream().filter(Introduction::leads).findAny();
        if (leader.isPresent()) {
          join(leader.get());
          return;
        }
        waitFor("the cluster to have a leader, which can admit this member");
      }
    }
    checkNotForeign();
    resume(directory, replica, toRaft(directory.identity().peers()));
  }

  private static void resume(DataDirectory directory, Replica replica, List<RaftPeer> peers)
      throws IOException {
    directory.recover();
    replica.start(peers);
    Identity identity = directory.identity();
    if (identity.phase() != Phase.MEMBER) {
      directory.save(identity.with(Phase.MEMBER, identity.founders()));
    }
  }

  /** The founders of the cluster that a peer is in, or of a new one if all are here; else null. */
  private @Nullable List<UUID> foundersAmong(Map<Peer, Introduction> others, UUID nonce) {
    List<UUID> nonces = new ArrayList<>(List.of(nonce));
    for (Introduction other : others.values()) {
      if (!other.founders().isEmpty()) {
        return other.founders();
      }
      if (agrees(other)) {
        nonces.add(other.nonce());
      }
    }
    return nonces.size() == membership.peers().size() ? nonces.stream().sorted().toList() : null;
  }

  private boolean agrees(Introduction other) {
    return other.peers().equals(membership.ids());
  }

  /** Takes the place of the member that had our address, or that {@code --peers} leaves out. */
  private void join(Introduction leader) throws IOException {
    String self = membership.self().toString();
    List<String> wanted = membership.ids();
    List<String> members = leader.peers();
    List<String> staying =
        members.stream().filter(m -> wanted.contains(m) && !m.equals(self)).toList();
    if (staying.size() != wanted.size() - 1 || members.size() > wanted.size()) {
      throw new IOException(
          "the cluster is "
              + String.join(",", members)
              + "; --peers must list the same members, with this one in place of at most one");
    }
    for (String member : members) {
      Peer leaving = Peer.parse(member);
      if (!staying.contains(member)
          && !leaving.target().equals(membership.self().target())
          && ask(leaving).join().isPresent()) {
        throw new IOException(member + " is still running; stop it before it is replaced");
      }
    }
    LOG.info("Joining the cluster, and copying its data");
    directory.save(directory.identity().with(Phase.JOINING, leader.founders()));
    // The old member goes before our port opens, or the leader would take us for it.
    changeMembers(staying, members, staying);
    replica.start(List.of());
    changeMembers(staying, staying, wanted);
    directory.save(directory.identity().with(Phase.MEMBER, leader.founders()));
  }

  private void changeMembers(List<String> via, List<String> from, List<String> to)
      throws IOException {
    if (from.equals(to)) {
      return;
    }
    RaftProperties properties = new RaftProperties();
    RaftClientConfigKeys.Rpc.setRequestTimeout(properties, RatisSettings.millis(ADMISSION_MILLIS));
    RaftGroupId group = RaftGroupId.valueOf(directory.identity().cluster());
    try (RaftClient admin =
        RaftClient.newBuilder()
            .setRaftGroup(RaftGroup.valueOf(group, toRaft(via)))
            .setProperties(properties)
            .setParameters(RatisSettings.security(membership.tls()))
            .setRetryPolicy(
                RetryPolicies.retryUpToMaximumCountWithFixedSleep(20, RatisSettings.millis(200)))
            .build()) {
      admin
          .admin()
          .setConfiguration(
              SetConfigurationRequest.Arguments.newBuilder()
                  .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                  .setServersInCurrentConf(toRaft(from))
                  .setServersInNewConf(toRaft(to))
                  .build());
    } catch (IOException | IllegalArgumentException e) {
      throw new IOException("the cluster did not admit this member: " + Replica.rootMessage(e), e);
    }
  }

  /** Keeps the directory's list of members current, and notices peers that belong elsewhere. */
  public void review() throws IOException {
    if (replica.isLeaderless()) {
      checkNotForeign();
      return;
    }
    List<String> members = memberIds();
    if (!members.equals(directory.identity().peers())) {
      LOG.info("The members are now {}", members);
      directory.save(directory.identity().withPeers(members));
    }
  }

  private void checkNotForeign() throws IOException {
    List<UUID> ours = directory.identity().founders();
    long foreign =
        survey().values().stream()
            .filter(other -> !other.founders().isEmpty() && !other.founders().equals(ours))
            .count();
    if (2 * foreign > membership.peers().size()) {
      throw new IOException(
          directory.root()
              + " belongs to another cluster than the one that its peers are in."
              + " To join them, start this member with an empty directory.");
    }
  }

  @Override
  public CompletableFuture<Introduction> introduce() {
    Identity identity = directory.identity();
    return CompletableFuture.completedFuture(
        new Introduction(
            identity.nonce(), identity.founders(), memberIds(), replica.role() == Role.LEADER));
  }

  /** The other peers that answer. */
  private Map<Peer, Introduction> survey() {
    Map<Peer, CompletableFuture<Optional<Introduction>>> asked = new LinkedHashMap<>();
    membership.peers().stream()
        .filter(peer -> !peer.equals(membership.self()))
        .forEach(peer -> asked.put(peer, ask(peer)));
    Map<Peer, Introduction> answers = new LinkedHashMap<>();
    asked.forEach((peer, answer) -> answer.join().ifPresent(other -> answers.put(peer, other)));
    return answers;
  }

  /**
   * A proxy for each question, so that no reconnection back-off hides a peer that has just come.
   */
  private CompletableFuture<Optional<Introduction>> ask(Peer peer) {
    Introductions proxy = client.proxy(Introductions.class, peer.target());
    return proxy
        .introduce()
        .handle(
            (answer, failure) -> {
              client.release(proxy);
              return Optional.ofNullable(answer);
            });
  }

  private void waitFor(String what) throws InterruptedException {
    if (!what.equals(waitingFor)) {
      LOG.info("Waiting for {}", what);
      waitingFor = what;
    }
    Thread.sleep(PAUSE_MILLIS);
  }

  private List<String> memberIds() {
    return replica.members().stream().map(Peer::toString).toList();
  }

  private static List<RaftPeer> toRaft(List<String> ids) {
    return ids.stream().map(Peer::parse).map(Peer::toRaft).toList();
  }
}
