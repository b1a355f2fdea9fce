package dev.writ.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A float in four bytes. As with {@link Float}, NaN equals itself and -0.0 is less than 0.0. */
public class FloatWritable implements WritableComparable<FloatWritable> {
  static {
    WritableComparator.define(FloatWritable.class, new Comparator());
  }

  private float value;

  public FloatWritable() {}

  public FloatWritable(float value) {
    this.value = value;
  }

  public float get() {
    return value;
  }

  public void set(float value) {
    this.value = value;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeFloat(value);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    value = in.readFloat();
  }

  @Override
  public int compareTo(FloatWritable other) {
    return Float.compare(value, other.value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FloatWritable that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return Float.floatToIntBits(value);
  }

  @Override
  public String toString() {
    return Float.toString(value);
  }

  /** Compares written values without making objects of them. */
  public static class Comparator extends WritableComparator {
    public Comparator() {
      super(FloatWritable.class);
    }

    @Override
    public int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      return Float.compare(readFloat(left, leftStart), readFloat(right, rightStart));
    }
  }
}
