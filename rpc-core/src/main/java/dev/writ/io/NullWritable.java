package dev.writ.io;

import java.io.DataInput;
import java.io.DataOutput;
import org.jspecify.annotations.Nullable;

/** No value and no bytes. There is one instance. */
public final class NullWritable implements WritableComparable<NullWritable> {
  private static final NullWritable INSTANCE = new NullWritable();

  static {
    WritableComparator.define(NullWritable.class, new Comparator());
  }

  private NullWritable() {}

  public static NullWritable get() {
    return INSTANCE;
  }

  @Override
  public void write(DataOutput out) {}

  @Override
  public void readFields(DataInput in) {}

  @Override
  public int compareTo(NullWritable other) {
    return 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NullWritable;
  }

  @Override
  public int hashCode() {
    return 0;
  }

  @Override
  public String toString() {
    return "(null)";
  }

  /** Finds all written values equal. */
  public static class Comparator extends WritableComparator {
    public Comparator() {
      super(NullWritable.class);
    }

    @Override
    public int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      return 0;
    }
  }
}
