package dev.writ.internal.codec.value;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import com.google.common.base.Ascii;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;

/**
 * Composes, for one record or class, what a person would write by hand. The JVM specializes a
 * handle that is called often, so the JIT sees the accessors, slots and constructor as constants,
 * inlines them all and boxes nothing.
 */
final class RecordHandles {
  /** A handle takes at most 254 words of arguments, and a component may be two. */
  private static final int MOST_COMPONENTS = 100;

  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  private RecordHandles() {}

  /** {@code (Object record, sink out, int depth) -> void}. */
  static MethodHandle writer(RecordCoder record, Class<?> sink)
      throws ReflectiveOperationException {
    MethodHandle properties = writer(record, sink, 0, record.slots.length);
    Object only = record.structure.singleton();
    if (only != null) {
      MethodType comparing = methodType(void.class, Object.class, Object.class);
      return foldArguments(
          properties,
          LOOKUP.findStatic(RecordHandles.class, "refuseOther", comparing).bindTo(only));
    }
    Class<?> declared = record.structure.type();
    if (Modifier.isFinal(declared.getModifiers())) {
      return properties;
    }
    MethodType checking = methodType(void.class, Class.class, Object.class);
    return foldArguments(
        properties,
        LOOKUP.findStatic(RecordHandles.class, "refuseSubclass", checking).bindTo(declared));
  }

  static void refuseOther(Object only, Object value) throws IOException {
    if (value != only) {
      throw new IOException(
          "A %s would arrive as the constant INSTANCE, which it is not. Rename that constant."
              .formatted(value.getClass().getName()));
    }
  }

  static void refuseSubclass(Class<?> declared, Object value) throws IOException {
    if (value.getClass() != declared) {
      throw new IOException(
          ("A %s would arrive as the declared %s. Declare its own class, or a sealed interface or"
                  + " sealed abstract class that permits it.")
              .formatted(value.getClass().getName(), declared.getName()));
    }
  }

  /** Each fold takes stack, so a range is split in halves and not folded one by one. */
  private static MethodHandle writer(RecordCoder record, Class<?> sink, int from, int to)
      throws ReflectiveOperationException {
    if (to == from) {
      return MethodHandles.empty(methodType(void.class, Object.class, sink, int.class));
    } else if (to - from > 1) {
      int middle = (from + to) / 2;
      return foldArguments(writer(record, sink, middle, to), writer(record, sink, from, middle));
    }
    MethodHandle accessor = record.structure.properties().get(from).getter();
    MethodHandle write = writerOf(record.slots[from], accessor.type().returnType(), sink);
    MethodType erased = methodType(write.type().parameterType(0), Object.class);
    return filterArguments(write, 0, accessor.asType(erased));
  }

  /** {@code (source in, int depth) -> Object}. */
  static MethodHandle reader(RecordCoder record, Class<?> source)
      throws ReflectiveOperationException {
    if (record.slots.length > MOST_COMPONENTS) {
      return readingBy(record, "readWide", source);
    }
    MethodHandle creator = record.structure.creator();
    MethodHandle rest = dropArguments(creator, record.slots.length, source, int.class);
    // Each fold runs before those made earlier, so the first component is read first.
    for (int i = record.slots.length - 1; i >= 0; i--) {
      rest =
          foldArguments(
              rest, i, readerOf(record.slots[i], creator.type().parameterType(i), source));
    }
    return rest;
  }

  /** {@code (value, sink out, int depth) -> void}. */
  private static MethodHandle writerOf(Slot slot, Class<?> held, Class<?> sink)
      throws ReflectiveOperationException {
    if (!held.isPrimitive()) {
      MethodType type = methodType(void.class, Object.class, DataOutput.class, int.class);
      return LOOKUP.bind(slot, "write", type).asType(type.changeParameterType(1, sink));
    }
    boolean widened = held == byte.class || held == short.class || held == char.class;
    Class<?> taken = widened ? int.class : held;
    MethodHandle write =
        LOOKUP.findVirtual(sink, "write" + nameOf(held), methodType(void.class, taken));
    return permuteArguments(write, methodType(void.class, taken, sink, int.class), 1, 0);
  }

  /** {@code (source in, int depth) -> value}. */
  private static MethodHandle readerOf(Slot slot, Class<?> held, Class<?> source)
      throws ReflectiveOperationException {
    if (!held.isPrimitive()) {
      return readingBy(slot, "read", source);
    }
    MethodHandle read = LOOKUP.findVirtual(source, "read" + nameOf(held), methodType(held));
    return dropArguments(read, 1, int.class);
  }

  private static MethodHandle readingBy(Object target, String method, Class<?> source)
      throws ReflectiveOperationException {
    MethodType type = methodType(Object.class, DataInput.class, int.class);
    return LOOKUP.bind(target, method, type).asType(type.changeParameterType(0, source));
  }

  private static String nameOf(Class<?> primitive) {
    return Ascii.toUpperCase(primitive.getName().charAt(0)) + primitive.getName().substring(1);
  }
}
