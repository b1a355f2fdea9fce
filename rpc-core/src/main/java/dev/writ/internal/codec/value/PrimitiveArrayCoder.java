package dev.writ.internal.codec.value;

import dev.writ.internal.codec.bytes.Bulk;
import dev.writ.internal.codec.classes.ReadScope;
import dev.writ.internal.codec.memory.Footprints;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteOrder;

/** An array of primitives: a count, then the elements. */
final class PrimitiveArrayCoder extends Coder {
  private final Class<?> primitive;
  private final String place;
  private final int width;
  private final ByteOrder order;

  PrimitiveArrayCoder(Class<?> primitive, ByteOrder order, String place) {
    super(WireType.of(Kind.ARRAY, PrimitiveCoder.typeOf(primitive)));
    this.primitive = primitive;
    this.order = order;
    this.place = place;
    width = type.argument(0).kind().width;
  }

  @Override
  void write(Object value, DataOutput out, int depth) throws IOException {
    out.writeInt(Array.getLength(value));
    Bulk.writeArray(out, value, width, order);
  }

  @Override
  Object read(DataInput in, int depth) throws IOException {
    return Bulk.readArray(in, primitive, width, order, in.readInt());
  }

  @Override
  Coder evolve(WireType peer, Evolution evolution) throws IOException {
    Slot ours = new Slot(place, new PrimitiveCoder(primitive, false), false, false);
    Slot element = evolution.adaptElements(ours, peer);
    return new ReadOnly(type) {
      @Override
      Object read(DataInput in, int depth) throws IOException {
        int count = Counts.read(in);
        ReadScope.charge(in, Footprints.ARRAY + (long) count * width);
        Object array = Array.newInstance(primitive, count);
        for (int i = 0; i < count; i++) {
          Array.set(array, i, element.read(in, depth));
        }
        return array;
      }
    };
  }

  @Override
  Object absent() {
    return Array.newInstance(primitive, 0);
  }
}
