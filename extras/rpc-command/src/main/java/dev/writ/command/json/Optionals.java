package dev.writ.command.json;

import java.lang.reflect.Type;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** {@link Optional} and its primitive kin, which JSON shows as their content or as null. */
final class Optionals {
  private static final Map<Type, Class<?>> BOXES =
      Map.of(
          OptionalInt.class, Integer.class,
          OptionalLong.class, Long.class,
          OptionalDouble.class, Double.class);

  private Optionals() {}

  static boolean covers(Class<?> type) {
    return type == Optional.class || BOXES.containsKey(type);
  }

  static Type content(Type optional) {
    Class<?> box = BOXES.get(optional);
    return box != null ? box : Types.argument(optional, Optional.class, 0);
  }

  static Object wrap(@Nullable Object content, Class<?> type) {
    if (type == OptionalInt.class) {
      return content == null ? OptionalInt.empty() : OptionalInt.of((Integer) content);
    } else if (type == OptionalLong.class) {
      return content == null ? OptionalLong.empty() : OptionalLong.of((Long) content);
    } else if (type == OptionalDouble.class) {
      return content == null ? OptionalDouble.empty() : OptionalDouble.of((Double) content);
    }
    return Optional.ofNullable(content);
  }

  static @Nullable Object unwrap(Object optional) {
    if (optional instanceof OptionalInt number) {
      return number.isPresent() ? number.getAsInt() : null;
    } else if (optional instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    } else if (optional instanceof OptionalDouble number) {
      return number.isPresent() ? number.getAsDouble() : null;
    }
    return ((Optional<?>) optional).orElse(null);
  }
}
