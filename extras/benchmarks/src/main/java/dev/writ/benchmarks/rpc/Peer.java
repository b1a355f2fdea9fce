package dev.writ.benchmarks.rpc;

import dev.writ.benchmarks.rpc.load.Framework;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One column of the matrix. {@link Peers} has them all.
 *
 * @param library which of {@link Peers#LIBRARIES} its JVMs have on their class path, if any
 * @param rivals the peers whose best figure its own is set against
 * @param isBound whether it is no rival but a yardstick, as one that does less than a framework
 */
record Peer(
    String name,
    String title,
    Supplier<Framework> framework,
    String library,
    Set<Feature> features,
    List<Peer> rivals,
    boolean isBound) {

  static Peer peer(String name, String title, Supplier<Framework> framework, Feature... features) {
    return new Peer(name, title, framework, "", Set.of(features), List.of(), false);
  }

  Peer using(String other) {
    return new Peer(name, title, framework, other, features, rivals, isBound);
  }

  Peer against(Peer... others) {
    return new Peer(name, title, framework, library, features, List.of(others), isBound);
  }

  Peer asBound() {
    return new Peer(name, title, framework, library, features, rivals, true);
  }

  boolean suits(Cell cell) {
    return features.containsAll(cell.needs());
  }
}
