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
 * Numbers of any size, and sets of bits. Printing, comparing or adding a number takes more than
 * linear time in its digits, and a decimal's exponent stands for digits that were never sent. So
 * both have a limit, which writers apply too.
 */
final class Numbers {
  private static final int MOST_BYTES = 64 << 10;

  /** How far a scale may go beyond the digits that were sent. */
  private static final int FREE_SCALE = 10_000;

  /** A byte holds fewer decimal digits than this. */
  private static final int DIGITS_PER_BYTE = 3;

  /** A {@link BitSet} numbers its bits with an int. */
  private static final int MOST_BYTES_OF_BITS = 1 << 28;

  private static final int INTEGER = Footprints.object(1, 20) + Footprints.ARRAY;

  private Numbers() {}

  static void writeInteger(DataOutput out, BigInteger value) throws IOException {
    int size = checkSize(sizeOf(value));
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
    return readInteger(in, checkSize(VarInts.readInt(in)));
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
    checkScale(value.scale(), sizeOf(unscaled));
    VarInts.write(out, value.scale());
    writeInteger(out, unscaled);
  }

  static BigDecimal readDecimal(DataInput in) throws IOException {
    int scale = VarInts.readInt(in);
    int size = checkSize(VarInts.readInt(in));
    checkScale(scale, size);
    return size > Long.BYTES
        ? new BigDecimal(readInteger(in, size), scale)
        : BigDecimal.valueOf(readSmall(in, size), scale);
  }

  private static int sizeOf(BigInteger value) {
    return value.bitLength() / Byte.SIZE + 1;
  }

  private static int checkSize(int size) throws IOException {
    if (size < 1 || size > MOST_BYTES) {
      throw new IOException(
          "A number must take from 1 to " + MOST_BYTES + " bytes, but this one takes " + size);
    }
    return size;
  }

  private static void checkScale(int scale, int size) throws IOException {
    long most = FREE_SCALE + (long) DIGITS_PER_BYTE * size;
    if (Math.abs((long) scale) > most) {
      throw new IOException(
          "A BigDecimal has the scale %d, but one with so few digits may have at most %d either way"
              .formatted(scale, most));
    }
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
