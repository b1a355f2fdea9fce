package dev.writ.io;

import dev.writ.internal.classes.ReadScope;
import dev.writ.internal.classes.WritableType;
import dev.writ.internal.object.Elements;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;

/** A run of Writables whose class is not written, as ArrayWritable and its 2D kin hold them. */
final class ArrayElements {
  /** The input's end is no check on a count of values that can be read from nothing. */
  private static final ClassValue<Boolean> TAKES_NO_BYTES =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            WritableType.of(type).read(new DataInputBuffer());
            return true;
          } catch (IOException | RuntimeException needsBytes) {
            return false;
          }
        }
      };

  private ArrayElements() {}

  static void write(DataOutput out, Class<?> type, Writable[] elements) throws IOException {
    limitEmpty(type, elements.length);
    for (int i = 0; i < elements.length; i++) {
      if (!type.isInstance(elements[i])) {
        String found = elements[i] == null ? "null" : "a " + elements[i].getClass().getName();
        throw new IOException(
            "Element " + i + " of an array of " + type.getName() + " is " + found);
      }
      elements[i].write(out);
    }
  }

  static Writable[] read(DataInput in, Class<?> type, int count) throws IOException {
    limitEmpty(type, count);
    WritableType element = WritableType.of(type);
    return Elements.read(Writable.class, count, () -> element.read(in));
  }

  private static void limitEmpty(Class<?> type, int count) throws IOException {
    if (count > Elements.TRUSTED && TAKES_NO_BYTES.get(type)) {
      ReadScope.current().countEmptyElements(count);
    }
  }

  /** A copy whose component type is {@code type}. */
  static Object typedCopy(Class<?> type, Writable[] elements) {
    Object copy = Array.newInstance(type, elements.length);
    System.arraycopy(elements, 0, copy, 0, elements.length);
    return copy;
  }
}
