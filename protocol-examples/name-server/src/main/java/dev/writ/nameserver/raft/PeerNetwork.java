package dev.writ.nameserver.raft;

import dev.writ.client.RpcClient;
import dev.writ.io.Codec;
import dev.writ.nameserver.raft.PeerService.Introduction;
import dev.writ.rpc.CallOptions;
import dev.writ.security.ClientSecurity;
import dev.writ.security.ServerSecurity;
import dev.writ.server.RpcServer;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;

/** A member's connections to and from the others. Thread-safe. */
public final class PeerNetwork implements AutoCloseable {
  /** A peer that takes longer is frozen or cut off. */
  static final Duration PROMPT = Duration.ofSeconds(2);

  private static final List<Protobuf<?>> CODECS =
      List.of(
          new Protobuf<>(RequestVoteRequestProto.class, RequestVoteRequestProto.parser()),
          new Protobuf<>(RequestVoteReplyProto.class, RequestVoteReplyProto.parser()),
          new Protobuf<>(AppendEntriesRequestProto.class, AppendEntriesRequestProto.parser()),
          new Protobuf<>(AppendEntriesReplyProto.class, AppendEntriesReplyProto.parser()),
          new Protobuf<>(InstallSnapshotRequestProto.class, InstallSnapshotRequestProto.parser()),
          new Protobuf<>(InstallSnapshotReplyProto.class, InstallSnapshotReplyProto.parser()),
          new Protobuf<>(
              StartLeaderElectionRequestProto.class, StartLeaderElectionRequestProto.parser()),
          new Protobuf<>(
              StartLeaderElectionReplyProto.class, StartLeaderElectionReplyProto.parser()));

  interface Call<P, T> {
    T on(P peer) throws IOException;
  }

  private record Route(String id, Class<?> protocol) {}

  private final RpcServer.Builder server = RpcServer.builder().drainTimeout(Duration.ZERO);
  private final RpcClient client;
  private final Map<Route, Object> proxies = new ConcurrentHashMap<>();

  /** Neither listens nor connects yet. */
  public PeerNetwork(Membership membership, String host, boolean insecure) throws IOException {
    RpcClient.Builder builder = RpcClient.builder().deadline(PROMPT);
    CODECS.forEach(codec -> codec.register(builder, server));
    server.bind(host, membership.self().raftPort());
    Membership.Tls tls = membership.tls();
    if (tls != null) {
      server.security(
          ServerSecurity.builder()
              .mutualTls(tls.certificate(), tls.key(), tls.authority())
              .build());
      builder.security(
          ClientSecurity.builder()
              .mutualTls(tls.certificate(), tls.key(), tls.authority())
              .build());
    } else if (insecure) {
      server.insecure();
    }
    client = builder.build();
  }

  /** Opens the Raft port. The caller closes it. */
  public RpcServer listen(Formation formation, Replica replica, Executor thread)
      throws IOException {
    return server.serve(PeerService.class, new PeerHandler(formation, replica, thread)).start();
  }

  <P, T> T call(String id, Class<P> protocol, Duration deadline, Call<P, T> call)
      throws IOException {
    P proxy = proxy(id, protocol);
    try {
      return call.on(
          deadline.equals(PROMPT)
              ? proxy
              : client.with(proxy, CallOptions.defaults().deadline(deadline)));
    } catch (IOException | RuntimeException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("this member no longer needs the answer");
      }
      drop(id);
      throw e instanceof IOException io ? io : new IOException(e);
    }
  }

  CompletableFuture<Introduction> ask(Peer peer) {
    return proxy(peer.toString(), PeerService.class)
        .introduce()
        .whenComplete(
            (answer, failure) -> {
              if (failure != null) {
                drop(peer.toString());
              }
            });
  }

  private <P> P proxy(String id, Class<P> protocol) {
    return protocol.cast(
        proxies.computeIfAbsent(
            new Route(id, protocol),
            unused -> client.proxy(protocol, Peer.parse(id).raftAddress())));
  }

  /** Ratis paces its own retries, and a back-off on top would hide a peer that has come back. */
  private void drop(String id) {
    proxies.forEach(
        (route, proxy) -> {
          if (route.id().equals(id) && proxies.remove(route, proxy)) {
            client.release(proxy);
          }
        });
  }

  @Override
  public void close() {
    client.close();
  }

  /** A length and then the protobuf. */
  private record Protobuf<T extends MessageLite>(Class<T> type, Parser<T> parser)
      implements Codec<T> {
    private static final int MAX_BYTES = 16 << 20;

    void register(RpcClient.Builder client, RpcServer.Builder server) {
      client.codec(type, this);
      server.codec(type, this);
    }

    @Override
    public void write(T message, DataOutput out) throws IOException {
      out.writeInt(message.getSerializedSize());
      out.write(message.toByteArray());
    }

    @Override
    public T read(DataInput in) throws IOException {
      int length = in.readInt();
      if (length < 0 || length > MAX_BYTES) {
        throw new IOException("a Raft message cannot have " + length + " bytes");
      }
      byte[] bytes = new byte[length];
      in.readFully(bytes);
      return parser.parseFrom(bytes);
    }
  }
}
