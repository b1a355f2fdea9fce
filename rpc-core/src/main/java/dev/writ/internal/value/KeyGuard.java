package dev.writ.internal.value;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Watches the keys of one set or map as they are read. The JDK's tables cope with equal hash codes
 * only among keys that they can sort; any others would take quadratic time. Owned by the reader.
 */
final class KeyGuard {
  private static final int MOST_WITH_ONE_HASH = 1024;
  private static final KeyGuard UNNEEDED = new KeyGuard("", null);

  private final String place;
  private final @Nullable Map<Integer, Integer> keysByHash;

  private KeyGuard(String place, @Nullable Map<Integer, Integer> keysByHash) {
    this.place = place;
    this.keysByHash = keysByHash;
  }

  static KeyGuard of(Slot keys, int count) {
    return count <= MOST_WITH_ONE_HASH || isSortedByTables(keys.type().kind())
        ? UNNEEDED
        : new KeyGuard(keys.place(), new HashMap<>());
  }

  private static boolean isSortedByTables(Kind kind) {
    return switch (kind) {
      case BOX, STRING, INSTANT, DURATION, UUID -> true;
      default -> false;
    };
  }

  @Nullable Object admit(@Nullable Object key) throws IOException {
    if (keysByHash != null
        && keysByHash.merge(Objects.hashCode(key), 1, Integer::sum) > MOST_WITH_ONE_HASH) {
      throw new IOException(
          "More than %d of %s have the same hash code. Improve hashCode, or send a List."
              .formatted(MOST_WITH_ONE_HASH, place));
    }
    return key;
  }

  /** Keys that the sender told apart can be equal here, as when a component is skipped. */
  static void checkDistinct(Slot keys, int sent, int distinct) throws IOException {
    if (distinct != sent) {
      throw new IOException(
          "Of %s, %d were sent, but only %d differ at the receiver"
              .formatted(keys.place(), sent, distinct));
    }
  }
}
