package dev.writ.client;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a connected server for a call: the less loaded of two that are drawn by weight. Always
 * taking the least loaded would send all calls of an idle client to one server. It is told of each
 * change, so a choice looks at a few servers however many there are. Owned by the router's event
 * loop.
 */
final class Balancer<T extends Balancer.Candidate> {
  /** What the choice depends on. */
  interface Candidate extends WeightedSet.Member {
    /** Whether to use it only when no other is left. */
    boolean isAvoided();

    /** Its calls under way, for each unit of weight. */
    double load();
  }

  private final WeightedSet<T> preferred = new WeightedSet<>();
  private final WeightedSet<T> avoided = new WeightedSet<>();

  /** Adds a candidate, or notes that it has begun or ceased to be avoided. */
  void put(T candidate) {
    remove(candidate);
    (candidate.isAvoided() ? avoided : preferred).add(candidate);
  }

  /** Returns whether it was a candidate. Its weight may change only while it is not. */
  boolean remove(T candidate) {
    return preferred.remove(candidate) || avoided.remove(candidate);
  }

  boolean isEmpty() {
    return preferred.isEmpty() && avoided.isEmpty();
  }

  /** Returns null if there is no candidate. */
  @Nullable T choose() {
    T healthy = betterOfTwo(preferred);
    return healthy != null ? healthy : betterOfTwo(avoided);
  }

  @Nullable T chooseExcept(List<T> excluded) {
    List<T> removed = new ArrayList<>();
    for (T candidate : excluded) {
      if (remove(candidate)) {
        removed.add(candidate);
      }
    }
    T chosen = choose();
    removed.forEach(this::put);
    return chosen;
  }

  private @Nullable T betterOfTwo(WeightedSet<T> candidates) {
    T first = candidates.draw(null);
    T second = candidates.draw(first);
    return first == null || second == null || first.load() <= second.load() ? first : second;
  }
}
