package dev.writ.benchmarks.rpc;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Load;
import dev.writ.benchmarks.rpc.load.Payload;
import java.util.List;
import java.util.Set;

/**
 * One row of the matrix. {@link Cells} has them all.
 *
 * @param figures what the summary shows of it, with the headline first
 * @param usualPeers those that run it if they suit it, unless the command names others
 */
record Cell(
    String name,
    String title,
    Payload payload,
    Load load,
    Condition condition,
    List<Metric> figures,
    Set<Feature> needs,
    List<Peer> usualPeers) {

  static Cell cell(String name, String title, Payload payload, Load load) {
    List<Peer> peers = List.of(Peers.WRIT, Peers.GRPC, Peers.THRIFT);
    return new Cell(
        name, title, payload, load, Condition.PLAIN, List.of(Metric.RATE), Set.of(), peers);
  }

  Metric headline() {
    return figures.get(0);
  }

  /** Whether it asks what little or no load costs. */
  boolean isQuiet() {
    return headline() == Metric.CPU_PER_CALL || headline() == Metric.CPU_SHARE;
  }

  Cell under(Condition other) {
    return new Cell(name, title, payload, load, other, figures, needs, usualPeers);
  }

  Cell judgedBy(Metric... others) {
    return new Cell(name, title, payload, load, condition, List.of(others), needs, usualPeers);
  }

  Cell needing(Feature... more) {
    Set<Feature> all = ImmutableSet.<Feature>builder().addAll(needs).add(more).build();
    return new Cell(name, title, payload, load, condition, figures, all, usualPeers);
  }

  Cell alsoRunBy(Peer... more) {
    List<Peer> all = ImmutableList.<Peer>builder().addAll(usualPeers).add(more).build();
    return new Cell(name, title, payload, load, condition, figures, needs, all);
  }

  Cell overUnixSockets() {
    List<Peer> peers =
        List.of(Peers.WRIT_UNIX, Peers.GRPC_UNIX, Peers.THRIFT_UNIX, Peers.WRIT_UNSHARED);
    return new Cell(
        "unix-" + name, title + ", on one host", payload, load, condition, figures, needs, peers);
  }

  Cell overTls() {
    return new Cell(
            name + "-tls",
            title + ", over TLS",
            payload,
            load,
            Condition.TLS,
            figures,
            needs,
            usualPeers)
        .needing(Feature.TLS);
  }
}
