package dev.writ.io;

import dev.writ.internal.codec.value.PositionalCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Turns the values of one type into bytes and back. Implement it to send a type that Writ has no
 * encoding for. One codec serves all threads at once.
 */
public interface Codec<T> {
  /**
   * Derives the codec of a record, or of any other type that a protocol can use without a codec. It
   * writes the components in order and nothing else, as a hand-written Writable would: {@code
   * record Pair(String first, String second)} gives the bytes of two {@link Text}s. So it refuses
   * null, and bytes can only be read by the declaration that wrote them.
   *
   * @throws IllegalArgumentException if the type, or one inside it, cannot be encoded
   */
  static <T> Codec<T> of(Class<T> type) {
    return PositionalCodec.of(type);
  }

  /** Writes {@code value}, which is not null. */
  void write(T value, DataOutput out) throws IOException;

  /** Reads a value, taking exactly the bytes that {@link #write} gave. */
  T read(DataInput in) throws IOException;

  /**
   * One thread-safe order for values and for their bytes. A derived codec compares component by
   * component: strings by code point, byte arrays as unsigned, and the rest in their natural order.
   *
   * @throws UnsupportedOperationException if the type, or one inside it, has no order
   */
  default RawComparator<T> comparator() {
    throw new UnsupportedOperationException(getClass().getName() + " defines no order");
  }
}
