package dev.writ.nameserver.raft;

import dev.writ.client.RpcClient;
import dev.writ.io.Codec;
import dev.writ.nameserver.raft.PeerService.Introduction;
import dev.writ.rpc.CallOptions;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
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
import java.util.concurrent.ExecutionException;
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

  /** Ratis's limit counts a message's entries or its part of a snapshot, but not what is around. */
  private static final int MAX_BYTES = 2 * RatisSettings.MESSAGE_BYTES;

  interface Call<T> {
    CompletableFuture<T> on(PeerService peer) throws IOException;
  }

  private final RpcServer.Builder server =
      RpcServer.builder().drainTimeout(Duration.ZERO).maxMessageBytes(MAX_BYTES);
  private final RpcClient client;
  private final Map<String, PeerService> proxies = new ConcurrentHashMap<>();

  /** Neither listens nor connects yet. */
  public PeerNetwork(Membership membership, String host, boolean insecure) throws IOException {
    RpcClient.Builder builder = RpcClient.builder().deadline(PROMPT).maxMessageBytes(MAX_BYTES);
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

  /** Sends, and waits for the answer. */
  <T> T call(String id, Duration deadline, Call<T> call) throws IOException {
    try {
      // Ratis interrupts a deposed leader's threads, whose next message could claim the new term.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      return send(id, deadline, call).get();
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("this member no longer needs the answer");
    }
  }

  <T> CompletableFuture<T> send(String id, Duration deadline, Call<T> call) {
    try {
      PeerService proxy =
          proxies.computeIfAbsent(
              id, unused -> client.proxy(PeerService.class, Peer.parse(id).raftAddress()));
      return call.on(
              deadline.equals(PROMPT)
                  ? proxy
                  : client.with(proxy, CallOptions.defaults().deadline(deadline)))
          .whenComplete(
              (answer, failure) -> {
                // Ratis paces its own retries, and a back-off would hide a peer that has come back.
                if (failure != null && !wasAnswered(failure) && proxies.remove(id, proxy)) {
                  client.release(proxy);
                }
              });
    } catch (IOException | RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private static boolean wasAnswered(Throwable failure) {
    return !(failure instanceof RpcException) || isUnimplemented(failure);
  }

  /** Whether the peer is of a release that lacks the method. */
  static boolean isUnimplemented(Throwable failure) {
    return RpcException.find(failure).filter(e -> e.status() == Status.UNIMPLEMENTED).isPresent();
  }

  CompletableFuture<Introduction> ask(Peer peer) {
    return send(peer.toString(), PROMPT, PeerService::introduce);
  }

  @Override
  public void close() {
    client.close();
  }

  /** A length and then the protobuf. */
  private record Protobuf<T extends MessageLite>(Class<T> type, Parser<T> parser)
      implements Codec<T> {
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
