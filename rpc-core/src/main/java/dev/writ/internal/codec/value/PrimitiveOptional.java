package dev.writ.internal.codec.value;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The optionals of primitives, which travel as those of their boxes. */
enum PrimitiveOptional implements ConvertingCoder.Conversion {
  INT(OptionalInt.class, Integer.class),
  LONG(OptionalLong.class, Long.class),
  DOUBLE(OptionalDouble.class, Double.class);

  private final Class<?> declared;
  final Class<?> box;

  PrimitiveOptional(Class<?> declared, Class<?> box) {
    this.declared = declared;
    this.box = box;
  }

  static @Nullable PrimitiveOptional of(Class<?> declared) {
    for (PrimitiveOptional optional : values()) {
      if (optional.declared == declared) {
        return optional;
      }
    }
    return null;
  }

  @Override
  public Object toPlain(Object value) {
    if (value instanceof OptionalInt number && number.isPresent()) {
      return Optional.of(number.getAsInt());
    } else if (value instanceof OptionalLong number && number.isPresent()) {
      return Optional.of(number.getAsLong());
    } else if (value instanceof OptionalDouble number && number.isPresent()) {
      return Optional.of(number.getAsDouble());
    }
    return Optional.empty();
  }

  @Override
  public Object fromPlain(Object plain) {
    Object content = ((Optional<?>) plain).orElse(null);
    return switch (this) {
      case INT -> content == null ? OptionalInt.empty() : OptionalInt.of((Integer) content);
      case LONG -> content == null ? OptionalLong.empty() : OptionalLong.of((Long) content);
      case DOUBLE -> content == null ? OptionalDouble.empty() : OptionalDouble.of((Double) content);
    };
  }

  /** It takes the place of the plain one, which has been charged and is no smaller with its box. */
  @Override
  public long footprint(Object plain) {
    return 0;
  }
}
