package dev.writ.internal.codec.classes;

import org.jspecify.annotations.Nullable;

/** Places a class among others that Writ is not compiled against. */
public final class Supertypes {
  private Supertypes() {}

  public static boolean isOfJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  /** The type itself or its ancestor that has the name, if any. */
  public static @Nullable Class<?> named(String name, @Nullable Class<?> type) {
    if (type == null || type.getName().equals(name)) {
      return type;
    }
    for (Class<?> parent : type.getInterfaces()) {
      Class<?> found = named(name, parent);
      if (found != null) {
        return found;
      }
    }
    return named(name, type.getSuperclass());
  }
}
