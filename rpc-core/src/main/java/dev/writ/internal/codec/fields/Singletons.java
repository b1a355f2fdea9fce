package dev.writ.internal.codec.fields;

import static java.lang.reflect.Modifier.isFinal;
import static java.lang.reflect.Modifier.isPrivate;
import static java.lang.reflect.Modifier.isStatic;

import java.lang.reflect.Field;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Recognizes a class that has one instance, as Kotlin compiles an {@code object}. */
public final class Singletons {
  private Singletons() {}

  /** Its constant {@code INSTANCE}, if nobody can make another and it declares no state. */
  public static @Nullable Field instanceOf(Class<?> type) {
    Field[] fields = type.getDeclaredFields();
    if (!Arrays.stream(fields).allMatch(field -> isStatic(field.getModifiers()))
        || !Arrays.stream(type.getDeclaredConstructors())
            .allMatch(made -> made.isSynthetic() || isPrivate(made.getModifiers()))) {
      return null;
    }
    return Arrays.stream(fields)
        .filter(field -> field.getName().equals("INSTANCE"))
        .filter(field -> field.getType() == type && isFinal(field.getModifiers()))
        .findFirst()
        .orElse(null);
  }
}
