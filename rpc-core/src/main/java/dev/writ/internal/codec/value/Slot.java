package dev.writ.internal.codec.value;

import dev.writ.internal.codec.classes.KeyGuard;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A place that holds a value, such as an argument, a component or a list's elements. Being a
 * record, its fields are constants to the JIT wherever the slot is one.
 *
 * @param place what messages call it, such as {@code Visit.tags}
 * @param marked whether a presence byte comes first: 0 for null, or 1 and then the value
 */
record Slot(String place, Coder coder, boolean marked, boolean nullable) {
  WireType type() {
    return coder.type;
  }

  void write(@Nullable Object value, DataOutput out, int depth) throws IOException {
    if (value == null) {
      checkNullable();
      out.writeByte(0);
      return;
    }
    if (marked) {
      out.writeByte(1);
    }
    coder.write(value, out, depth);
  }

  @Nullable Object read(DataInput in, int depth) throws IOException {
    if (marked && !readPresence(in)) {
      checkNullable();
      return null;
    }
    return coder.read(in, depth);
  }

  /** A guard for {@code count} of these as keys, unless the JDK's tables can sort them. */
  KeyGuard guardKeys(int count) {
    return switch (type().kind()) {
      case BOX, STRING, INSTANT, DURATION, UUID, ENUM -> KeyGuard.UNNEEDED;
      default -> KeyGuard.of(place, count);
    };
  }

  @Nullable Object readKey(KeyGuard guard, DataInput in, int depth) throws IOException {
    return guard == KeyGuard.UNNEEDED ? read(in, depth) : guard.read(() -> read(in, depth));
  }

  /** Keys that the sender told apart can be equal here, as when a component is skipped. */
  void checkDistinct(int sent, int distinct) throws IOException {
    if (distinct != sent) {
      throw new IOException(
          "Of %s, %d were sent, but only %d differ at the receiver"
              .formatted(place, sent, distinct));
    }
  }

  static boolean readPresence(DataInput in) throws IOException {
    byte mark = in.readByte();
    if ((mark & ~1) != 0) {
      throw new IOException("A presence byte must be 0 or 1, but is " + mark);
    }
    return mark == 1;
  }

  private void checkNullable() throws IOException {
    if (!nullable) {
      throw new IOException(
          type().kind().isPrimitive()
              ? "Expected " + type() + ", but the data holds null for " + place
              : "Null is not allowed for " + place + ". Use an Optional.");
    }
  }
}
