package dev.writ.internal.protocol;

import dev.writ.internal.classes.Access;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes an exception of a given class that has a given message. */
final class ExceptionMaker {
  private static final String MARK = "\0";

  private ExceptionMaker() {}

  static boolean canMake(Class<?> type) {
    return !constructors(type).isEmpty();
  }

  /** Returns null if no constructor gives exactly this message, so that an ancestor is tried. */
  static @Nullable Throwable make(Class<?> type, @Nullable String message) {
    for (Constructor<?> constructor : constructors(type)) {
      try {
        Throwable made = construct(constructor, message);
        if (message != null && !message.equals(made.getMessage())) {
          made = construct(constructor, undecorate(constructor, message));
        }
        if (Objects.equals(message, made.getMessage())) {
          return made;
        }
      } catch (ReflectiveOperationException | RuntimeException | LinkageError unusable) {
        // The next constructor, or else an ancestor, takes its place.
      }
    }
    return null;
  }

  /** Recovers the argument of a constructor such as {@code super("No user " + name)}. */
  private static String undecorate(Constructor<?> constructor, String message)
      throws ReflectiveOperationException {
    String sample = String.valueOf(construct(constructor, MARK).getMessage());
    int before = sample.indexOf(MARK);
    int end = message.length() - (sample.length() - before - MARK.length());
    return before < 0 || end < before ? message : message.substring(before, end);
  }

  private static Throwable construct(Constructor<?> constructor, @Nullable String message)
      throws ReflectiveOperationException {
    return (Throwable)
        Access.open(constructor)
            .newInstance(Arrays.copyOf(new Object[] {message}, constructor.getParameterCount()));
  }

  /**
   * Those that take the message, then those that also take a cause, then the one that takes
   * nothing.
   */
  private static List<Constructor<?>> constructors(Class<?> type) {
    if (Modifier.isAbstract(type.getModifiers())) {
      return List.of();
    }
    return Arrays.stream(type.getDeclaredConstructors())
        .filter(ExceptionMaker::takesNoMoreThanMessageAndCause)
        .sorted(
            Comparator.comparingInt(c -> c.getParameterCount() == 0 ? 3 : c.getParameterCount()))
        .toList();
  }

  private static boolean takesNoMoreThanMessageAndCause(Constructor<?> constructor) {
    Class<?>[] types = constructor.getParameterTypes();
    return types.length <= 2
        && (types.length < 1 || types[0] == String.class)
        && (types.length < 2 || Throwable.class.isAssignableFrom(types[1]));
  }
}
