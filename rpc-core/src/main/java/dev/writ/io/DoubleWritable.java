package dev.writ.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A double in eight bytes. As with {@link Double}, NaN equals itself and -0.0 is less than 0.0. */
public class DoubleWritable implements WritableComparable<DoubleWritable> {
  static {
    WritableComparator.define(DoubleWritable.class, new Comparator());
  }

  private double value;

  public DoubleWritable() {}

  public DoubleWritable(double value) {
    this.value = value;
  }

  public double get() {
    return value;
  }

  public void set(double value) {
    this.value = value;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeDouble(value);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    value = in.readDouble();
  }

  @Override
  public int compareTo(DoubleWritable other) {
    return Double.compare(value, other.value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DoubleWritable that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return (int)
        Double.doubleToLongBits(value); // As in Hadoop, so that keys keep their partitions.
  }

  @Override
  public String toString() {
    return Double.toString(value);
  }

  /** Compares written values without making objects of them. */
  public static class Comparator extends WritableComparator {
    public Comparator() {
      super(DoubleWritable.class);
    }

    @Override
    public int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      return Double.compare(readDouble(left, leftStart), readDouble(right, rightStart));
    }
  }
}
