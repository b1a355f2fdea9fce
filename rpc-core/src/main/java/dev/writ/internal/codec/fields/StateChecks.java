package dev.writ.internal.codec.fields;

import static java.lang.reflect.Modifier.isFinal;
import static java.lang.reflect.Modifier.isPrivate;
import static java.lang.reflect.Modifier.isStatic;
import static java.lang.reflect.Modifier.isTransient;

import com.google.common.primitives.Primitives;
import dev.writ.internal.codec.classes.Supertypes;
import java.io.Externalizable;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses a class that is more than the values of its fields, with the reason and a remedy. */
final class StateChecks {
  private static final Set<String> SERIALIZATION_HOOKS =
      Set.of("writeObject", "readObject", "writeReplace");
  private static final Set<String> PACKAGES_OF_VALUES = Set.of("java.math", "java.time");

  private StateChecks() {}

  /** Nothing of it is sent. Kotlin keeps the properties of an object in static fields. */
  static void checkSingleton(Class<?> type) {
    Stream.concat(ClassAnalysis.instanceFields(type).stream(), Stream.of(type.getDeclaredFields()))
        .filter(field -> !isTransient(field.getModifiers()) && !field.isSynthetic())
        .forEach(
            field ->
                check(
                    isFinal(field.getModifiers())
                        && (field.getType() == type || isImmutable(field.getType())),
                    ("It has one instance in each process, whose field %s could differ between them."
                            + " Send that value in an ordinary class, or mark it transient.")
                        .formatted(field.getName())));
  }

  private static boolean isImmutable(Class<?> type) {
    return Primitives.unwrap(type).isPrimitive()
        || type.isEnum()
        || type == String.class
        || (!type.isArray() && PACKAGES_OF_VALUES.contains(type.getPackageName()));
  }

  static void checkFields(Class<?> type) {
    String inner = "It is an inner class, which also holds what is around it. Make it static.";
    check(!type.isMemberClass() || isStatic(type.getModifiers()), inner);
    Set<String> names = new HashSet<>();
    for (Field field : ClassAnalysis.instanceFields(type)) {
      Class<?> owner = field.getDeclaringClass();
      String name = field.getName();
      check(
          !Supertypes.isOfJdk(owner),
          "It inherits state from %s, which Writ cannot reach. Keep that data in fields of its own."
              .formatted(owner.getName()));
      if (isTransient(field.getModifiers())) {
        check(
            !Externalizable.class.isAssignableFrom(type)
                && !declares(lineOf(type).filter(owner::isAssignableFrom), SERIALIZATION_HOOKS),
            "Its own serialization code may be what saves its transient field %s. Remove one or the other."
                .formatted(name));
        continue;
      }
      check(
          !field.isSynthetic(),
          name.startsWith("$$delegate")
              ? "It delegates to an object that is no property. Make that a val."
              : inner);
      check(
          names.add(name),
          "It has two fields named %s, one of them inherited. Rename one.".formatted(name));
    }
    check(
        !declares(lineOf(type), Set.of("readResolve")),
        "Its readResolve would replace the copy that arrives. Make it an enum, or remove that method.");
    check(
        !hasConstants(type) || declares(lineOf(type), Set.of("equals")),
        "A copy would equal none of its constants. Make it an enum, or define equals.");
  }

  private static boolean hasConstants(Class<?> type) {
    return Arrays.stream(type.getDeclaredConstructors())
            .allMatch(made -> made.isSynthetic() || isPrivate(made.getModifiers()))
        && Arrays.stream(type.getDeclaredFields())
            .anyMatch(field -> isStatic(field.getModifiers()) && field.getType() == type);
  }

  /** The class and its ancestors, but for {@code Object}. */
  private static Stream<Class<?>> lineOf(Class<?> type) {
    return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
        .filter(each -> each != Object.class);
  }

  private static boolean declares(Stream<Class<?>> classes, Set<String> methods) {
    return classes
        .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
        .anyMatch(method -> methods.contains(method.getName()));
  }

  static void check(boolean holds, String reason) {
    if (!holds) {
      throw new IllegalArgumentException(reason);
    }
  }
}
