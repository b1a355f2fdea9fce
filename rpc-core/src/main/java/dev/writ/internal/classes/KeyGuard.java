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
 */
public final class KeyGuard {
  public static final KeyGuard UNNEEDED = new KeyGuard("", null);

  private static final int MOST_WITH_ONE_HASH = 1024;

  private final String place;
  private final @Nullable Map<Integer, Integer> keysByHash;

  private KeyGuard(String place, @Nullable Map<Integer, Integer> keysByHash) {
    this.place = place;
    this.keysByHash = keysByHash;
  }

  /** A guard for {@code count} keys, which messages call {@code place}. */
  public static KeyGuard of(String place, int count) {
    return count <= MOST_WITH_ONE_HASH || ReadScope.current().policy().isStandalone()
        ? UNNEEDED
        : new KeyGuard(place, new HashMap<>());
  }

  public @Nullable Object admit(@Nullable Object key) throws IOException {
    if (keysByHash != null
        && keysByHash.merge(Objects.hashCode(key), 1, Integer::sum) > MOST_WITH_ONE_HASH) {
      throw new IOException(
          "More than %d of %s have the same hash code. Improve hashCode, or send a List."
              .formatted(MOST_WITH_ONE_HASH, place));
    }
    return key;
  }
}
