package dev.writ.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A long in eight bytes. */
public class LongWritable implements WritableComparable<LongWritable> {
  static {
    WritableComparator.define(LongWritable.class, new Comparator());
  }

  private long value;

  public LongWritable() {}

  public LongWritable(long value) {
    this.value = value;
  }

  public long get() {
    return value;
  }

  public void set(long value) {
    this.value = value;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeLong(value);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    value = in.readLong();
  }

  @Override
  public int compareTo(LongWritable other) {
    return Long.compare(value, other.value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LongWritable that && value == that.value;
  }

  @Override
  public int hashCode() {
    return (int) value; // As in Hadoop, so that keys keep their partitions.
  }

  @Override
  public String toString() {
    return Long.toString(value);
  }

  /** Compares written values without making objects of them. */
  public static class Comparator extends WritableComparator {
    public Comparator() {
      super(LongWritable.class);
    }

    @Override
    public int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      return Long.compare(readLong(left, leftStart), readLong(right, rightStart));
    }
  }

  /** Puts the largest value first. */
  public static class DecreasingComparator extends Comparator {
    @Override
    @SuppressWarnings("rawtypes") // The signature is WritableComparator's.
    public int compare(WritableComparable first, WritableComparable second) {
      return super.compare(second, first);
    }

    @Override
    public int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      return -super.compare(left, leftStart, leftLength, right, rightStart, rightLength);
    }
  }
}
