package dev.writ.internal.codec.fields;

import dev.writ.internal.codec.memory.Footprints;
import java.lang.ref.WeakReference;
import java.util.List;

/**
 * Weighs what a class's own code puts into the fields that were not sent. An instance is compared
 * with an earlier one, since what they share costs nothing. Threads that race only weigh twice.
 */
public final class UnsentFields {
  /** Beside an allocation above this, the weighing is cheap enough to repeat for each instance. */
  private static final int SMALL = 1 << 10;

  private final List<Property> fields;
  private volatile WeakReference<Object> earlier = new WeakReference<>(null);

  /** Negative until an instance has been found small. */
  private volatile long usual;

  UnsentFields(List<Property> fields) {
    this.fields = fields.stream().filter(field -> !field.erasure().isPrimitive()).toList();
    usual = this.fields.isEmpty() ? 0 : -1;
  }

  /** The bytes of heap that they hold in an instance that was just made. */
  public long footprintIn(Object instance) {
    long known = usual;
    return known >= 0 ? known : weigh(instance);
  }

  private long weigh(Object instance) {
    Object other = earlier.get();
    if (other == null) {
      earlier = new WeakReference<>(instance);
      return 0;
    }
    long size = 0;
    for (Property field : fields) {
      size += Footprints.ofNew(field.get(instance), field.get(other));
    }
    if (size <= SMALL) {
      usual = size;
    }
    return size;
  }
}
