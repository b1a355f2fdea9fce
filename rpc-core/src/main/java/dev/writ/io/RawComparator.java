package dev.writ.io;

import java.util.Comparator;

/** An order that can also be applied to values as they were written, without decoding them. */
public interface RawComparator<T> extends Comparator<T> {
  /** Compares two written values, each given as an array, a start and a length. */
  int compare(
      byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength);
}
