package dev.writ.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A boolean in one byte. Any byte but zero reads as true. */
public class BooleanWritable implements WritableComparable<BooleanWritable> {
  static {
    WritableComparator.define(BooleanWritable.class, new Comparator());
  }

  private boolean value;

  public BooleanWritable() {}

  public BooleanWritable(boolean value) {
    this.value = value;
  }

  public boolean get() {
    return value;
  }

  public void set(boolean value) {
    this.value = value;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeBoolean(value);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    value = in.readBoolean();
  }

  @Override
  public int compareTo(BooleanWritable other) {
    return Boolean.compare(value, other.value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BooleanWritable that && value == that.value;
  }

  @Override
  public int hashCode() {
    return value ? 0 : 1; // As in Hadoop, so that keys keep their partitions.
  }

  @Override
  public String toString() {
    return Boolean.toString(value);
  }

  /** Compares written values without making objects of them. */
  public static class Comparator extends WritableComparator {
    public Comparator() {
      super(BooleanWritable.class);
    }

    @Override
    public int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      return Boolean.compare(left[leftStart] != 0, right[rightStart] != 0);
    }
  }
}
