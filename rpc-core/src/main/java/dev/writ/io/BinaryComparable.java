package dev.writ.io;

import org.jspecify.annotations.Nullable;

/** A value that is ordered, compared and hashed by its bytes, taken as unsigned. */
public abstract class BinaryComparable implements Comparable<BinaryComparable> {
  public abstract int getLength();

  /** An array whose first {@link #getLength} bytes are the value. */
  public abstract byte[] getBytes();

  /** Like {@link #getBytes}, but never copies. */
  byte[] storage() {
    return getBytes();
  }

  /** A Text and a BytesWritable are never equal, so they must not tie either. */
  private int kind() {
    return this instanceof Text ? 2 : this instanceof BytesWritable ? 1 : 0;
  }

  @Override
  public int compareTo(BinaryComparable other) {
    int order = compareTo(other.storage(), 0, other.getLength());
    return order != 0 ? order : kind() - other.kind();
  }

  public int compareTo(byte[] other, int start, int length) {
    return WritableComparator.compareBytes(storage(), 0, getLength(), other, start, length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BinaryComparable that
        && getLength() == that.getLength()
        && kind() == that.kind()
        && WritableComparator.compareBytes(
                storage(), 0, getLength(), that.storage(), 0, getLength())
            == 0;
  }

  @Override
  public int hashCode() {
    return WritableComparator.hashBytes(storage(), getLength());
  }
}
