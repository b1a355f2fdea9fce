package dev.writ.internal.protocol;

import static java.util.Map.entry;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's exceptions that have data. Their fields are closed to reflection, so they are read by
 * getters and set by a constructor.
 */
final class JdkExceptions {
  /** The getters of a public constructor's parameters. By name, since a module may be absent. */
  private static final Map<String, String> GETTERS =
      Map.ofEntries(
          entry("java.net.HttpRetryException", "getMessage responseCode getLocation"),
          entry("java.net.URISyntaxException", "getInput getReason getIndex"),
          entry("java.nio.charset.IllegalCharsetNameException", "getCharsetName"),
          entry("java.nio.charset.MalformedInputException", "getInputLength"),
          entry("java.nio.charset.UnmappableCharacterException", "getInputLength"),
          entry("java.nio.charset.UnsupportedCharsetException", "getCharsetName"),
          entry("java.nio.file.FileSystemException", "getFile getOtherFile getReason"),
          entry("java.nio.file.InvalidPathException", "getInput getReason getIndex"),
          entry("java.sql.SQLException", "getMessage getSQLState getErrorCode"),
          entry("java.text.ParseException", "getMessage getErrorOffset"),
          entry(
              "java.time.format.DateTimeParseException",
              "getMessage getParsedString getErrorIndex"),
          entry("java.util.MissingResourceException", "getMessage getClassName getKey"),
          entry("java.util.regex.PatternSyntaxException", "getDescription getPattern getIndex"));

  /** A constructor, and the getter of each of its parameters. */
  record Rebuilder(Constructor<?> constructor, List<Method> getters) {}

  private JdkExceptions() {}

  /** That of the class or its nearest ancestor that has one. */
  static @Nullable Rebuilder rebuilderFor(Class<?> exception) {
    for (Class<?> type = exception; type != null; type = type.getSuperclass()) {
      String names = GETTERS.get(type.getName());
      if (names != null) {
        return rebuilder(type, names.split(" "));
      }
    }
    return null;
  }

  /** The message travels anyway, and may be too long to travel again. */
  static boolean isMessage(Method getter) {
    return getter.getName().equals("getMessage");
  }

  private static Rebuilder rebuilder(Class<?> type, String[] names) {
    try {
      List<Method> getters = new ArrayList<>();
      Class<?>[] parameters = new Class<?>[names.length];
      for (int i = 0; i < names.length; i++) {
        getters.add(type.getMethod(names[i]));
        parameters[i] =
            names[i].equals("getParsedString")
                ? CharSequence.class
                : getters.get(i).getReturnType();
      }
      return new Rebuilder(type.getConstructor(parameters), getters);
    } catch (NoSuchMethodException e) {
      throw new LinkageError("These are public in every JDK", e);
    }
  }
}
