package dev.writ.benchmarks.rpc;

import static dev.writ.benchmarks.rpc.Feature.BLOCKING_HANDLERS;
import static dev.writ.benchmarks.rpc.Feature.DISPATCH;
import static dev.writ.benchmarks.rpc.Feature.MULTIPLEXING;
import static dev.writ.benchmarks.rpc.Feature.NETTY;
import static dev.writ.benchmarks.rpc.Feature.STREAMS;
import static dev.writ.benchmarks.rpc.Feature.TLS;
import static dev.writ.benchmarks.rpc.Peer.peer;

import dev.writ.benchmarks.rpc.peers.AeronIpc;
import dev.writ.benchmarks.rpc.peers.BareRings;
import dev.writ.benchmarks.rpc.peers.Grpc;
import dev.writ.benchmarks.rpc.peers.Hadoop;
import dev.writ.benchmarks.rpc.peers.HadoopToWrit;
import dev.writ.benchmarks.rpc.peers.PlainSockets;
import dev.writ.benchmarks.rpc.peers.PollingFloor;
import dev.writ.benchmarks.rpc.peers.Thrift;
import dev.writ.benchmarks.rpc.peers.WritRecords;
import dev.writ.benchmarks.rpc.peers.WritWritables;
import java.util.List;

/**
 * The columns of the matrix. Frameworks are made in lambdas because a constructor reference would
 * load its class, and each JVM has only its own peer's library.
 */
final class Peers {
  /** The start of the names of jars that are kept from the peers that do not use them. */
  static final List<String> LIBRARIES = List.of("libthrift", "grpc", "hadoop", "aeron");

  static final Peer GRPC = peer("grpc", "gRPC", () -> Grpc.onTcp(), Feature.values()).using("grpc");
  static final Peer THRIFT =
      peer("thrift", "Thrift", () -> Thrift.withArrays(), BLOCKING_HANDLERS, DISPATCH)
          .using("libthrift");
  static final Peer HADOOP =
      peer("hadoop", "Hadoop", () -> new Hadoop(), BLOCKING_HANDLERS, DISPATCH).using("hadoop");

  static final Peer WRIT =
      peer("writ", "Writ", () -> WritRecords.blocking(), Feature.values())
          .against(THRIFT, GRPC, HADOOP);
  static final Peer WRIT_WRITABLES =
      peer(
              "writ-writables",
              "Writ, Writables",
              () -> WritWritables.onNativeWire(),
              Feature.values())
          .against(THRIFT, GRPC, HADOOP);
  static final Peer WRIT_NONBLOCKING =
      peer(
              "writ-nonblocking",
              "Writ, @NonBlocking",
              () -> WritRecords.nonBlocking(),
              MULTIPLEXING,
              NETTY)
          .against(THRIFT, GRPC, HADOOP);
  static final Peer WRIT_HADOOP_WIRE =
      peer(
              "writ-hadoop-wire",
              "Writ on Hadoop's wire",
              () -> WritWritables.onHadoopsWire(),
              BLOCKING_HANDLERS,
              DISPATCH,
              MULTIPLEXING,
              TLS)
          .against(HADOOP);
  static final Peer HADOOP_TO_WRIT =
      peer(
              "hadoop-to-writ",
              "Hadoop calling Writ",
              () -> new HadoopToWrit(),
              BLOCKING_HANDLERS,
              DISPATCH)
          .using("hadoop")
          .against(HADOOP);

  static final Peer THRIFT_VIEWS =
      peer("thrift-views", "Thrift, buffer views", () -> Thrift.withViews())
          .using("libthrift")
          .asBound();
  static final Peer SOCKETS =
      peer("sockets", "Plain sockets", () -> new PlainSockets(), BLOCKING_HANDLERS, STREAMS)
          .asBound();
  static final Peer FLOOR = peer("floor", "Polling floor", () -> new PollingFloor()).asBound();

  static final Peer GRPC_UNIX =
      peer("grpc-unix", "gRPC, Unix socket", () -> Grpc.onUnixSockets(), MULTIPLEXING, STREAMS)
          .using("grpc");
  static final Peer THRIFT_UNIX =
      peer("thrift-unix", "Thrift, Unix sockets", () -> Thrift.onUnixSockets()).using("libthrift");
  static final Peer WRIT_UNIX =
      peer("writ-unix", "Writ, unix://", () -> WritRecords.onUnixSockets(), MULTIPLEXING, STREAMS)
          .against(THRIFT_UNIX, GRPC_UNIX, THRIFT, GRPC);
  static final Peer WRIT_UNSHARED =
      peer(
              "writ-unshared",
              "Writ, sharing off",
              () -> WritRecords.onUnixSocketsWithoutSharing(),
              MULTIPLEXING,
              STREAMS)
          .asBound();
  static final Peer RINGS = peer("rings", "Bare rings", () -> new BareRings()).asBound();
  static final Peer AERON =
      peer("aeron", "Aeron IPC", () -> new AeronIpc()).using("aeron").asBound();

  static final List<Peer> ALL =
      List.of(
          WRIT,
          WRIT_WRITABLES,
          WRIT_NONBLOCKING,
          GRPC,
          THRIFT,
          HADOOP,
          WRIT_HADOOP_WIRE,
          HADOOP_TO_WRIT,
          THRIFT_VIEWS,
          SOCKETS,
          FLOOR,
          WRIT_UNIX,
          GRPC_UNIX,
          THRIFT_UNIX,
          WRIT_UNSHARED,
          RINGS,
          AERON);

  private Peers() {}

  static Peer named(String name) {
    return Names.find(name, ALL, Peer::name);
  }
}
