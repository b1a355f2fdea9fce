package dev.writ.internal.codec.fields;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.explicitCastArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** The ways to give an opened field its value, each as {@code (Object instance, value) -> void}. */
final class FieldHandles {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  private FieldHandles() {}

  static MethodHandle assign(Field field) throws ReflectiveOperationException {
    return LOOKUP.unreflectSetter(field).asType(typeOf(field));
  }

  /** A field that was never set may hold what its setter refuses, so that is not passed to it. */
  static MethodHandle callSetter(Field field, Method setter) throws ReflectiveOperationException {
    MethodHandle set = LOOKUP.unreflect(setter).asFixedArity().asType(typeOf(field));
    return unless("isSame", field, set);
  }

  /** Follows a constructor or setter, which may have changed the value that it was given. */
  static MethodHandle correct(Field field) throws ReflectiveOperationException {
    return unless("isCopy", field, assign(field));
  }

  /** A final field cannot be corrected, so an instance with another value in it is refused. */
  static MethodHandle verify(Field field, boolean isArgument) throws ReflectiveOperationException {
    MethodHandle refuse =
        refusal(field, "its constructor gave the field %s another value than was sent");
    String test = isArgument ? "isCopyOrDefault" : "isCopy";
    return unless(test, field, refuse);
  }

  static MethodHandle refuseNull(Field field) throws ReflectiveOperationException {
    return unless("isPresent", field, refusal(field, "its property %s cannot be null"));
  }

  private static MethodHandle refusal(Field field, String reason)
      throws ReflectiveOperationException {
    MethodHandle refuse =
        LOOKUP.findStatic(FieldHandles.class, "refuse", methodType(void.class, String.class));
    return dropArguments(
        refuse.bindTo(reason.formatted(field.getName())), 0, typeOf(field).parameterList());
  }

  private static MethodType typeOf(Field field) {
    return methodType(void.class, Object.class, field.getType()).erase();
  }

  /**
   * Runs the action unless the field's content and the value pass the test, which names one of the
   * methods below. A primitive has no copies, so its test is always {@code isSame}.
   */
  private static MethodHandle unless(String test, Field field, MethodHandle action)
      throws ReflectiveOperationException {
    Class<?> held = action.type().parameterType(1);
    boolean isFloating = held == float.class || held == double.class;
    Class<?> wide = held == Object.class ? held : isFloating ? double.class : long.class;
    MethodHandle passes =
        LOOKUP.findStatic(
            FieldHandles.class,
            held.isPrimitive() ? "isSame" : test,
            methodType(boolean.class, wide, wide));
    MethodHandle getter = LOOKUP.unreflectGetter(field).asType(methodType(held, Object.class));
    return guardWithTest(
        filterArguments(
            explicitCastArguments(passes, methodType(boolean.class, held, held)), 0, getter),
        MethodHandles.empty(action.type()),
        action);
  }

  static boolean isSame(long held, long sent) {
    return held == sent;
  }

  static boolean isSame(double held, double sent) {
    return Double.compare(held, sent) == 0;
  }

  static boolean isSame(@Nullable Object held, @Nullable Object sent) {
    return held == sent;
  }

  static boolean isPresent(@Nullable Object held, @Nullable Object sent) {
    return held != null;
  }

  /** A constructor may put a default in the place of null, as a record's may. */
  static boolean isCopyOrDefault(@Nullable Object held, @Nullable Object sent) {
    return sent == null || isCopy(held, sent);
  }

  static boolean isCopy(@Nullable Object held, @Nullable Object sent) {
    return held == sent || Copies.areAlike(held, sent);
  }

  @SuppressWarnings("DoNotCallSuggester") // Only a handle calls it.
  static void refuse(String reason) {
    throw new IllegalStateException(reason);
  }
}
