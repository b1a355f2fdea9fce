package dev.writ.benchmarks.rpc;

import static dev.writ.benchmarks.rpc.Feature.BLOCKING_HANDLERS;
import static dev.writ.benchmarks.rpc.Feature.MULTIPLEXING;
import static dev.writ.benchmarks.rpc.Feature.NETTY;
import static dev.writ.benchmarks.rpc.Peer.peer;

import dev.writ.benchmarks.rpc.peers.Grpc;
import dev.writ.benchmarks.rpc.peers.Hadoop;
import dev.writ.benchmarks.rpc.peers.HadoopToWrit;
import dev.writ.benchmarks.rpc.peers.PlainSockets;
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
  static final List<String> LIBRARIES = List.of("libthrift", "grpc", "hadoop");

  private static final Peer SOCKETS =
      peer("sockets", "Plain sockets", () -> new PlainSockets(), BLOCKING_HANDLERS);
  private static final Peer THRIFT =
      peer("thrift", "Thrift", () -> new Thrift(), BLOCKING_HANDLERS).using("libthrift");
  private static final Peer GRPC =
      peer("grpc", "gRPC", () -> new Grpc(), Feature.values()).using("grpc");
  private static final Peer HADOOP =
      peer("hadoop", "Hadoop", () -> new Hadoop(), BLOCKING_HANDLERS).using("hadoop");

  static final List<Peer> ALL =
      List.of(
          peer("writ", "Writ", () -> WritRecords.blocking(), Feature.values())
              .against(THRIFT, GRPC, HADOOP),
          peer(
                  "writ-writables",
                  "Writ, Writables",
                  () -> new WritWritables("writ"),
                  Feature.values())
              .against(THRIFT, GRPC, HADOOP),
          peer(
                  "writ-nonblocking",
                  "Writ, @NonBlocking",
                  () -> WritRecords.nonBlocking(),
                  MULTIPLEXING,
                  NETTY)
              .against(THRIFT, GRPC, HADOOP),
          GRPC,
          THRIFT,
          HADOOP,
          peer(
                  "writ-hadoop-wire",
                  "Writ on Hadoop's wire",
                  () -> new WritWritables("hadoop"),
                  BLOCKING_HANDLERS)
              .against(HADOOP),
          peer("hadoop-to-writ", "Hadoop calling Writ", () -> new HadoopToWrit(), BLOCKING_HANDLERS)
              .using("hadoop")
              .against(HADOOP),
          SOCKETS);

  private Peers() {}

  static Peer named(String name) {
    return Names.find(name, ALL, Peer::name);
  }
}
