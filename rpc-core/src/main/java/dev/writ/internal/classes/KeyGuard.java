package dev.writ.internal.classes;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Watches the keys of one set or map as they are read. Hash tables cope with equal hash codes only
 * among keys that they can sort; any others take quadratic time. A peer must not hold up a thread
 * that way, but stored data must open however poorly its keys hash. Owned by the reader.
 *
 * <p>Comparing two keys that hold maps searches those maps too, so collisions multiply. Hence a key
 * weighs as much as the heaviest set of colliding keys inside it.
 */
public final class KeyGuard {
  public static final KeyGuard UNNEEDED = new KeyGuard("", 0, null);

  private static final int MOST_WITH_ONE_HASH = 1024;

  private final String place;
  private final int count;
  private final @Nullable ReadScope scope;
  private @Nullable Map<Integer, Integer> weightByHash;

  private KeyGuard(String place, int count, @Nullable ReadScope scope) {
    this.place = place;
    this.count = count;
    this.scope = scope;
  }

  /** A guard for {@code count} keys, which messages call {@code place}. */
  public static KeyGuard of(String place, int count) {
    ReadScope scope = ReadScope.current();
    return scope.policy().isStandalone() ? UNNEEDED : new KeyGuard(place, count, scope);
  }

  /** Reads a key, and admits it by its weight. */
  public @Nullable Object read(ReadScope.Read<?> next) throws IOException {
    if (scope == null) {
      return next.read();
    }
    int outer = scope.keyWeight;
    boolean isInsideKey = outer > 0;
    scope.keyWeight = 1;
    int weight = 1;
    try {
      Object key = next.read();
      weight = scope.keyWeight;
      // Keys that could not pass the limit even if all collided are spared the second hashing.
      if (isInsideKey || (long) weight * count > MOST_WITH_ONE_HASH) {
        weight = add(key, weight);
      }
      return key;
    } finally {
      scope.keyWeight = isInsideKey ? Math.max(outer, weight) : 0;
    }
  }

  /** Returns the weight of all the keys so far that have this one's hash code. */
  private int add(@Nullable Object key, int weight) throws IOException {
    if (weightByHash == null) {
      weightByHash = new HashMap<>();
    }
    int total = weightByHash.merge(Objects.hashCode(key), weight, Integer::sum);
    if (total > MOST_WITH_ONE_HASH) {
      throw new IOException(
          "More than %d of %s%s have the same hash code. Improve hashCode, or send a List."
              .formatted(
                  MOST_WITH_ONE_HASH, place, weight > 1 ? ", with the keys inside them," : ""));
    }
    return total;
  }
}
