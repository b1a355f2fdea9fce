package dev.writ.internal.protocol;

import com.google.common.base.Defaults;
import dev.writ.internal.classes.Access;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Makes an exception of a given class that has a given message. */
final class ExceptionMaker {
  /** Parameter n is tried with this character plus n, which no constructor's own words contain. */
  private static final char FIRST_MARK = '\ue000';

  private ExceptionMaker() {}

  static boolean canMake(Class<?> type) {
    return !constructors(type).isEmpty();
  }

  /** Returns null if no constructor gives exactly this message, so that an ancestor is tried. */
  static @Nullable Throwable make(Class<?> type, @Nullable String message) {
    for (Constructor<?> constructor : constructors(type)) {
      try {
        @Nullable String[] texts =
            message == null
                ? new String[constructor.getParameterCount()]
                : textsFor(constructor, message);
        Throwable made = construct(constructor, i -> texts[i]);
        if (Objects.equals(message, made.getMessage())) {
          return made;
        }
      } catch (ReflectiveOperationException | RuntimeException | LinkageError unusable) {
        // The next constructor, or else an ancestor, takes its place.
      }
    }
    return null;
  }

  /**
   * Recovers the arguments of a constructor such as {@code super("No user " + name)}, by seeing
   * where marks end up in its message. It is a guess, which the caller checks.
   */
  private static String[] textsFor(Constructor<?> constructor, String message)
      throws ReflectiveOperationException {
    String[] texts = new String[constructor.getParameterCount()];
    Arrays.fill(texts, "");
    String sample =
        String.valueOf(
            construct(constructor, i -> Character.toString(FIRST_MARK + i)).getMessage());
    int mark = nextMark(sample, 0, texts.length);
    for (int start = mark; mark < sample.length(); ) {
      int next = nextMark(sample, mark + 1, texts.length);
      String words = sample.substring(mark + 1, next);
      int end =
          next == sample.length()
              ? message.length() - words.length()
              : message.indexOf(words, start);
      texts[sample.charAt(mark) - FIRST_MARK] = message.substring(start, end);
      start = end + words.length();
      mark = next;
    }
    return texts;
  }

  private static int nextMark(String sample, int from, int marks) {
    int at = from;
    while (at < sample.length()
        && (sample.charAt(at) < FIRST_MARK || sample.charAt(at) >= FIRST_MARK + marks)) {
      at++;
    }
    return at;
  }

  /** Parameters that are not text get zero or null. */
  private static Throwable construct(
      Constructor<?> constructor, IntFunction<@Nullable String> texts)
      throws ReflectiveOperationException {
    Class<?>[] types = constructor.getParameterTypes();
    @Nullable Object[] arguments = new Object[types.length];
    Arrays.setAll(
        arguments, i -> isText(types[i]) ? texts.apply(i) : Defaults.defaultValue(types[i]));
    return (Throwable) Access.open(constructor).newInstance(arguments);
  }

  private static boolean isText(Class<?> type) {
    return type == String.class || type == CharSequence.class;
  }

  /** Those that take text, shortest first, and then the one that takes nothing. */
  private static List<Constructor<?>> constructors(Class<?> type) {
    if (Modifier.isAbstract(type.getModifiers())) {
      return List.of();
    }
    return Arrays.stream(type.getDeclaredConstructors())
        .filter(
            c ->
                c.getParameterCount() == 0
                    || Arrays.stream(c.getParameterTypes()).anyMatch(ExceptionMaker::isText))
        .sorted(
            Comparator.comparingInt(
                c -> c.getParameterCount() == 0 ? Integer.MAX_VALUE : c.getParameterCount()))
        .toList();
  }
}
