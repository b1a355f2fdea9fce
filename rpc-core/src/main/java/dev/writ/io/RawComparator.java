package dev.writ.io;

import java.util.Comparator;

/** An order that can also be applied to values as they were written, without decoding them. */
public interface RawComparator<T> extends Comparator<T> {
  /**
   * Compares two written values, each given as the range of an array that holds exactly its bytes.
   */
  int compare(
      byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength);
}
