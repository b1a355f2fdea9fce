package dev.writ.internal.codec.fields;

import dev.writ.internal.codec.classes.Access;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** Finds the default of a field that a constructor takes, and so would overwrite. */
final class Defaults {
  /** Makes the value anew each time, since it may be mutable. */
  interface Source {
    @Nullable Object get() throws ReflectiveOperationException;
  }

  private Defaults() {}

  /** Lombok's {@code @Builder.Default}, or what the constructor without parameters sets. */
  static @Nullable Source of(Class<?> type, Field field, ClassFile.Cache files) {
    for (Method method : field.getDeclaringClass().getDeclaredMethods()) {
      if (method.getName().equals("$default$" + field.getName())
          && Modifier.isStatic(method.getModifiers())) {
        Method opened = Access.open(method);
        return () -> opened.invoke(null);
      }
    }
    for (Constructor<?> blank : type.getDeclaredConstructors()) {
      if (blank.getParameterCount() == 0
          && ParameterFlow.of(type, blank, files).sets(field.getName())) {
        Constructor<?> opened = Access.open(blank);
        return () -> field.get(opened.newInstance());
      }
    }
    return null;
  }
}
