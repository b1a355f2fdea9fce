package dev.writ.internal.codec.value;

import dev.writ.internal.codec.classes.ReadScope;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one Java type, for values that are not null; a {@link Slot} adds the nulls. The same
 * coders serve the native wire and {@code Codec.of}. They are thread-safe. Each {@code depth}
 * counts the levels around the value, and goes into the {@link ReadScope} only where a user's code
 * takes over.
 */
abstract class Coder {
  final WireType type;

  Coder(WireType type) {
    this.type = type;
  }

  abstract void write(Object value, DataOutput out, int depth) throws IOException;

  abstract Object read(DataInput in, int depth) throws IOException;

  /**
   * A coder that reads what a peer wrote as {@code peer}, a type of another layout than ours but of
   * the same kind, or a sequence as ours is. Null if the two have nothing in common.
   */
  @Nullable Coder evolve(WireType peer, Evolution evolution) throws IOException {
    return null;
  }

  /** The value of an added component that the sender does not have. */
  @Nullable Object absent() {
    return null;
  }

  /** A coder of a peer's layout, in which nothing is ever written here. */
  abstract static class ReadOnly extends Coder {
    ReadOnly(WireType peer) {
      super(peer);
    }

    @Override
    final void write(Object value, DataOutput out, int depth) {
      throw new UnsupportedOperationException("Values are written in our own layout");
    }
  }
}
