package dev.writ.internal.codec.value;

import dev.writ.internal.codec.jdk.JdkValue;
import dev.writ.internal.codec.jdk.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The types of number, each of which stands for another where the value is the same in both. */
public enum NumberType {
  BYTE(7),
  SHORT(15),
  INT(31),
  LONG(63),
  BIG_INTEGER(Integer.MAX_VALUE - 1),
  BIG_DECIMAL(Integer.MAX_VALUE),
  FLOAT(24),
  DOUBLE(53);

  /** Of two that can meet, the one with more binary digits holds more numbers. */
  private final int digits;

  NumberType(int digits) {
    this.digits = digits;
  }

  /** Null unless the type is a number or the box of one. */
  public static @Nullable NumberType of(WireType type) {
    JdkValue<?> value = type.jdkValue();
    if (value != null) {
      Class<?> held = value.type();
      return held == BigInteger.class ? BIG_INTEGER : held == BigDecimal.class ? BIG_DECIMAL : null;
    }
    Kind kind = type.unboxed().kind();
    boolean isNumber = kind.isPrimitive() && kind != Kind.BOOLEAN && kind != Kind.CHAR;
    return isNumber ? valueOf(kind.name()) : null;
  }

  /** Whether every value of this type is also one of the other. */
  public boolean widensTo(NumberType other) {
    return meets(other) && digits <= other.digits && (other.isFloating() || !isFloating());
  }

  /** The decimal that a double stands for is a matter of opinion, so those two never meet. */
  boolean meets(NumberType other) {
    return !(isFloating() && other.isBig()) && !(isBig() && other.isFloating());
  }

  private boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  private boolean isBig() {
    return this == BIG_INTEGER || this == BIG_DECIMAL;
  }

  /** The same number in this type, or null if there is none. A decimal never loses its scale. */
  @Nullable Number exactly(Number value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.scale() == 0 ? exactly(decimal.unscaledValue()) : null;
    }
    if (value instanceof BigInteger whole) {
      if (this == BIG_INTEGER) {
        return whole;
      } else if (this == BIG_DECIMAL) {
        return Numbers.fitsDecimal(whole) ? new BigDecimal(whole) : null;
      }
      return whole.bitLength() < Long.SIZE ? exactly(whole.longValue()) : null;
    }
    Number cast = cast(value);
    boolean wasFloating = value instanceof Float || value instanceof Double;
    // The greatest long and 2^63 are cast to each other, though they differ.
    boolean isRounded = wasFloating != isFloating() && value.longValue() == Long.MAX_VALUE;
    return !isRounded
            && cast.longValue() == value.longValue()
            && Double.compare(cast.doubleValue(), value.doubleValue()) == 0
        ? cast
        : null;
  }

  private Number cast(Number value) {
    return switch (this) {
      case BYTE -> value.byteValue();
      case SHORT -> value.shortValue();
      case INT -> value.intValue();
      case LONG -> value.longValue();
      case BIG_INTEGER -> BigInteger.valueOf(value.longValue());
      case BIG_DECIMAL -> BigDecimal.valueOf(value.longValue());
      case FLOAT -> value.floatValue();
      case DOUBLE -> value.doubleValue();
    };
  }
}
