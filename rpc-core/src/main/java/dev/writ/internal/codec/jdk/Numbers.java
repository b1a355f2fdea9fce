package dev.writ.internal.codec.jdk;

import static dev.writ.internal.codec.classes.ReadScope.charge;

import dev.writ.internal.codec.bytes.Lengths;
import dev.writ.internal.codec.bytes.VarInts;
import dev.writ.internal.codec.memory.Footprints;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.BitSet;

/**
 * Big numbers, and sets of bits. Printing or multiplying a number takes more than linear time in
 * its digits, and a decimal's scale stands for digits that were never sent. So both have a limit,
 * which writers apply too.
 */
public final class Numbers {
  private static final int MOST_INTEGER_BYTES = 64 << 10;

  /**
   * Each short decimal that a sorted set compares with a long one is first made as long. The JDK
   * keeps the powers of ten for that only up to about 300 digits.
   */
  private static final int MOST_DECIMAL_BYTES = 120;

  private static final int MOST_SCALE = 10_000;

  /** A {@link BitSet} numbers its bits with an int. */
  private static final int MOST_BYTES_OF_BITS = 1 << 28;

  private static final int INTEGER = Footprints.object(1, 20) + Footprints.ARRAY;

  private Numbers() {}

  static void writeInteger(DataOutput out, BigInteger value) throws IOException {
    int size = checkSize(sizeOf(value), MOST_INTEGER_BYTES);
    VarInts.write(out, size);
    if (size > Long.BYTES) {
      out.write(value.toByteArray());
      return;
    }
    long small = value.longValue();
    for (int shift = Byte.SIZE * (size - 1); shift >= 0; shift -= Byte.SIZE) {
      out.writeByte((int) (small >> shift));
    }
  }

  static BigInteger readInteger(DataInput in) throws IOException {
    return readInteger(in, checkSize(VarInts.readInt(in), MOST_INTEGER_BYTES));
  }

  private static BigInteger readInteger(DataInput in, int size) throws IOException {
    charge(in, INTEGER);
    return size > Long.BYTES
        ? new BigInteger(Lengths.readBytes(in, size))
        : BigInteger.valueOf(readSmall(in, size));
  }

  private static long readSmall(DataInput in, int size) throws IOException {
    long value = in.readByte();
    for (int i = 1; i < size; i++) {
      value = value << Byte.SIZE | in.readUnsignedByte();
    }
    return value;
  }

  static void writeDecimal(DataOutput out, BigDecimal value) throws IOException {
    BigInteger unscaled = value.unscaledValue();
    checkSize(sizeOf(unscaled), MOST_DECIMAL_BYTES);
    VarInts.write(out, checkScale(value.scale()));
    writeInteger(out, unscaled);
  }

  static BigDecimal readDecimal(DataInput in) throws IOException {
    int scale = checkScale(VarInts.readInt(in));
    int size = checkSize(VarInts.readInt(in), MOST_DECIMAL_BYTES);
    return size > Long.BYTES
        ? new BigDecimal(readInteger(in, size), scale)
        : BigDecimal.valueOf(readSmall(in, size), scale);
  }

  private static int sizeOf(BigInteger value) {
    return value.bitLength() / Byte.SIZE + 1;
  }

  /** Whether a decimal may have so many digits. */
  public static boolean fitsDecimal(BigInteger unscaled) {
    return sizeOf(unscaled) <= MOST_DECIMAL_BYTES;
  }

  private static int checkSize(int size, int most) throws IOException {
    if (size < 1 || size > most) {
      throw new IOException(
          "The digits of such a number may take from 1 to %d bytes, but these take %d"
              .formatted(most, size));
    }
    return size;
  }

  private static int checkScale(int scale) throws IOException {
    if (scale < -MOST_SCALE || scale > MOST_SCALE) {
      throw new IOException(
          "A BigDecimal has the scale %d, but the limit is %d either way"
              .formatted(scale, MOST_SCALE));
    }
    return scale;
  }

  static void writeBits(DataOutput out, BitSet bits) throws IOException {
    byte[] bytes = bits.toByteArray();
    VarInts.write(out, bytes.length);
    out.write(bytes);
  }

  static BitSet readBits(DataInput in) throws IOException {
    int size = VarInts.readInt(in);
    if (size > MOST_BYTES_OF_BITS) {
      throw new IOException("No BitSet takes " + size + " bytes");
    }
    byte[] bytes = Lengths.readBytes(in, size);
    charge(in, size); // They exist twice for a moment.
    BitSet bits = BitSet.valueOf(bytes);
    charge(in, -size);
    return bits;
  }
}
