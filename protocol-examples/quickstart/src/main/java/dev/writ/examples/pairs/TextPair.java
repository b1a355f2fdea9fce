package dev.writ.examples.pairs;

import dev.writ.io.Text;
import dev.writ.io.WritableComparable;
import dev.writ.io.WritableComparator;
import dev.writ.io.WritableUtils;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A key of two strings as Hadoop's users write one. Compare {@link Pair}. */
public final class TextPair implements WritableComparable<TextPair> {
  static {
    WritableComparator.define(TextPair.class, new BytesComparator());
  }

  private final Text first = new Text();
  private final Text second = new Text();

  /** An empty pair, to be read into. */
  public TextPair() {}

  public TextPair(String first, String second) {
    this.first.set(first);
    this.second.set(second);
  }

  public String first() {
    return first.toString();
  }

  public String second() {
    return second.toString();
  }

  @Override
  public void write(DataOutput out) throws IOException {
    first.write(out);
    second.write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    first.readFields(in);
    second.readFields(in);
  }

  @Override
  public int compareTo(TextPair other) {
    int order = first.compareTo(other.first);
    return order != 0 ? order : second.compareTo(other.second);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TextPair pair && compareTo(pair) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * first.hashCode() + second.hashCode();
  }

  @Override
  public String toString() {
    return "(" + first + ", " + second + ")";
  }

  /** The order of {@link #compareTo}, on written pairs. */
  private static final class BytesComparator extends WritableComparator {
    private static final WritableComparator TEXT = WritableComparator.get(Text.class);

    BytesComparator() {
      super(TextPair.class);
    }

    @Override
    public int compare(
        byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
      int leftFirst = sizeOfText(left, leftStart);
      int rightFirst = sizeOfText(right, rightStart);
      int order = TEXT.compare(left, leftStart, leftFirst, right, rightStart, rightFirst);
      if (order != 0) {
        return order;
      }
      return TEXT.compare(
          left,
          leftStart + leftFirst,
          leftLength - leftFirst,
          right,
          rightStart + rightFirst,
          rightLength - rightFirst);
    }

    private static int sizeOfText(byte[] bytes, int start) {
      try {
        return WritableUtils.decodeVIntSize(bytes[start]) + readVInt(bytes, start);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
