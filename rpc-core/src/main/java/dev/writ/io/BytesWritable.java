package dev.writ.io;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;

/** A resizable run of bytes, written after a four-byte count. */
public class BytesWritable extends ByteStore implements WritableComparable<BinaryComparable> {
  static {
    WritableComparator.define(BytesWritable.class, new Comparator());
  }

  public BytesWritable() {}

  /** Uses the array itself, not a copy. */
  public BytesWritable(byte[] bytes) {
    this(bytes, bytes.length);
  }

  /** Uses the start of the array itself, not a copy. */
  public BytesWritable(byte[] bytes, int length) {
    share(bytes, length);
  }

  /** Copies another's bytes. */
  public void set(BytesWritable other) {
    set(other.storage(), 0, other.getLength());
  }

  /** Cuts the value, or extends it with zeros. */
  public void setSize(int size) {
    checkArgument(size >= 0, "size must not be negative, but was %s", size);
    int kept = Math.min(size, getLength());
    resize(size);
    Arrays.fill(storage(), kept, size, (byte) 0);
  }

  /** How long the value can grow before a larger array is needed. */
  public int getCapacity() {
    return storage().length;
  }

  /** Changes the capacity, cutting the value if it is longer. */
  public void setCapacity(int capacity) {
    checkArgument(capacity >= 0, "capacity must not be negative, but was %s", capacity);
    if (capacity != getCapacity()) {
      reallocate(capacity);
    }
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeInt(getLength());
    out.write(storage(), 0, getLength());
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    fill(in, in.readInt());
  }

  /** The bytes in hexadecimal, with spaces between them. */
  @Override
  public String toString() {
    return HexFormat.ofDelimiter(" ").formatHex(storage(), 0, getLength());
  }

  /** Compares written values without making objects of them. */
  public static class Comparator extends WritableComparator {
    public Comparator() {
      super(BytesWritable.class);
    }

    @Override
    public int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      return compareBytes(
          left, leftStart + 4, leftLength - 4, right, rightStart + 4, rightLength - 4);
    }
  }
}
