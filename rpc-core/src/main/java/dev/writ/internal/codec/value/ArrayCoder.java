package dev.writ.internal.codec.value;

import static dev.writ.internal.codec.classes.ReadScope.charge;
import static dev.writ.internal.codec.classes.ReadScope.inside;

import dev.writ.internal.codec.memory.Footprints;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An array of objects: a count, then the elements. */
final class ArrayCoder extends Coder {
  private final Class<?> elementClass;
  private final Slot element;

  ArrayCoder(Class<?> elementClass, Slot element) {
    super(WireType.of(Kind.ARRAY, element.type()));
    this.elementClass = elementClass;
    this.element = element;
  }

  @Override
  void write(Object value, DataOutput out, int depth) throws IOException {
    int inner = inside(depth);
    Object[] array = (Object[]) value;
    out.writeInt(array.length);
    for (Object item : array) {
      element.write(item, out, inner);
    }
  }

  @Override
  Object read(DataInput in, int depth) throws IOException {
    int inner = inside(depth);
    int count = Counts.read(in);
    charge(in, Footprints.references(count));
    @Nullable Object[] array =
        (Object[]) Array.newInstance(elementClass, Counts.initialCapacity(count));
    for (int i = 0; i < count; i++) {
      if (i == array.length) {
        array = Arrays.copyOf(array, (int) Math.min(count, 4L * i));
      }
      array[i] = element.read(in, inner);
    }
    return array;
  }

  @Override
  Coder evolve(WireType peer, Evolution evolution) throws IOException {
    return new ArrayCoder(elementClass, evolution.adaptElements(element, peer));
  }

  @Override
  Object absent() {
    return Array.newInstance(elementClass, 0);
  }
}
