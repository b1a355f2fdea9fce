package dev.writ.internal.codec.value;

import static dev.writ.internal.codec.classes.ReadScope.charge;

import dev.writ.internal.codec.jdk.JdkValue;
import dev.writ.internal.codec.memory.Footprints;
import java.io.DataInput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a primitive or a number that the sender has boxed, unboxed or of another width. */
final class EvolvedPrimitive extends Coder.ReadOnly {
  private final String place;
  private final WireType sent;
  private final boolean isLittleEndian;

  /** Null unless a {@code BigInteger} or {@code BigDecimal} is sent. */
  private final @Nullable Coder big;

  /** Null if the value stays as it is. */
  private final @Nullable NumberType target;

  private final int footprint;

  private EvolvedPrimitive(
      String place,
      WireType sent,
      boolean isLittleEndian,
      WireType ours,
      @Nullable NumberType target) {
    super(ours);
    this.place = place;
    this.sent = sent.unboxed();
    this.isLittleEndian = isLittleEndian;
    this.target = target;
    JdkValue<?> format = sent.jdkValue();
    big = format == null ? null : new JdkValueCoder(format, /* counted= */ true);
    int box = ours.kind().isPrimitive() ? 0 : Footprints.object(0, Long.BYTES);
    footprint = ours.jdkValue() == null ? box : 3 * box;
  }

  /** Null if no value of the one type is one of the other. */
  static @Nullable Coder of(String place, WireType sent, boolean isLittleEndian, WireType ours) {
    Kind kind = sent.unboxed().kind();
    if (kind.isPrimitive() && kind == ours.unboxed().kind()) {
      return new EvolvedPrimitive(place, sent, isLittleEndian, ours, null);
    }
    NumberType from = NumberType.of(sent);
    NumberType to = NumberType.of(ours);
    return from != null && to != null && from.meets(to)
        ? new EvolvedPrimitive(place, sent, isLittleEndian, ours, to)
        : null;
  }

  @Override
  Object read(DataInput in, int depth) throws IOException {
    charge(in, footprint);
    Object value = big != null ? big.read(in, depth) : readPrimitive(in);
    Object same = target == null ? value : target.exactly((Number) value);
    if (same == null) {
      throw new IOException(
          "The %s that was sent for %s does not fit in the receiver's %s"
              .formatted(big == null ? sent + " " + value : sent, place, type));
    }
    return same;
  }

  private Object readPrimitive(DataInput in) throws IOException {
    return switch (sent.kind()) {
      case BOOLEAN -> in.readBoolean();
      case BYTE -> in.readByte();
      case SHORT -> readShort(in);
      case CHAR -> (char) readShort(in);
      case INT -> readInt(in);
      case LONG -> readLong(in);
      case FLOAT -> Float.intBitsToFloat(readInt(in));
      default -> Double.longBitsToDouble(readLong(in));
    };
  }

  private short readShort(DataInput in) throws IOException {
    return isLittleEndian ? Short.reverseBytes(in.readShort()) : in.readShort();
  }

  private int readInt(DataInput in) throws IOException {
    return isLittleEndian ? Integer.reverseBytes(in.readInt()) : in.readInt();
  }

  private long readLong(DataInput in) throws IOException {
    return isLittleEndian ? Long.reverseBytes(in.readLong()) : in.readLong();
  }
}
