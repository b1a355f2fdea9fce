package dev.writ.internal.protocol;

import dev.writ.internal.protocol.JdkExceptions.Rebuilder;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes an exception of a given class with a given message and fields. None of the application's
 * constructors runs, since it would give made-up values to the fields that did not travel.
 * Immutable.
 */
final class ExceptionMaker {
  /** A character that no exception's own message contains. */
  private static final String MARK = "\ue000";

  private final Class<?> type;
  private final @Nullable String message;
  private final Map<Member, @Nullable Object> values;
  private final @Nullable Rebuilder rebuilder;

  /** Each value is that of a field, or of a getter in the class's {@link Rebuilder}. */
  ExceptionMaker(Class<?> type, @Nullable String message, Map<Member, @Nullable Object> values) {
    this.type = type;
    this.message = message;
    this.values = values;
    Rebuilder known = JdkExceptions.rebuilderFor(type);
    rebuilder = known != null && known.getters().stream().allMatch(this::hasValue) ? known : null;
  }

  private boolean hasValue(Method getter) {
    return JdkExceptions.isMessage(getter) || values.containsKey(getter);
  }

  /** Exactly the class with exactly the message, or null. */
  @Nullable Throwable exact() {
    Throwable made = withItsOwnMessage();
    if (!hasTheMessage(made)) {
      made = make(type, withoutAddedWords());
    }
    return hasTheMessage(made) ? made : null;
  }

  /** A subclass with exactly the message, or null if there can be none. */
  @Nullable Throwable asSubclass() {
    boolean isComplete =
        Arrays.stream(type.getMethods()).noneMatch(m -> Modifier.isAbstract(m.getModifiers()));
    Class<?> subclass = isComplete ? BareExceptions.subclassOf(type) : null;
    Throwable made = subclass == null ? null : make(subclass, message);
    if (made != null) {
      BareExceptions.setMessage(made, message);
    }
    return made;
  }

  /** Exactly the class, with whatever message it computes; null if it cannot compute one. */
  @Nullable Throwable withItsOwnMessage() {
    return make(type, message);
  }

  private boolean hasTheMessage(@Nullable Throwable made) {
    return made != null && Objects.equals(message, made.getMessage());
  }

  /** Takes off what an override such as {@code "[" + code + "] " + super.getMessage()} adds. */
  private @Nullable String withoutAddedWords() {
    Throwable marked = make(type, MARK);
    String sample = marked == null ? "" : String.valueOf(marked.getMessage());
    int start = sample.indexOf(MARK);
    if (message == null || start < 0 || message.length() < sample.length() - 1) {
      return null;
    }
    return message.substring(start, start + message.length() - (sample.length() - 1));
  }

  private @Nullable Throwable make(Class<?> concrete, @Nullable String text) {
    if (Modifier.isAbstract(concrete.getModifiers())) {
      return null;
    }
    try {
      Throwable made =
          rebuilder == null
              ? BareExceptions.make(concrete, Throwable.class.getConstructor(String.class), text)
              : BareExceptions.make(
                  concrete, rebuilder.constructor(), argumentsOf(rebuilder, text));
      for (Map.Entry<Member, @Nullable Object> value : values.entrySet()) {
        if (value.getKey() instanceof Field field) {
          field.set(made, value.getValue());
        }
      }
      var unused = made.getMessage(); // It may fail on a field that is null.
      return made;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unusable) {
      return null;
    }
  }

  private @Nullable Object[] argumentsOf(Rebuilder known, @Nullable String text) {
    return known.getters().stream()
        .map(getter -> JdkExceptions.isMessage(getter) ? text : values.get(getter))
        .toArray();
  }
}
