package dev.writ.io;

import org.jspecify.annotations.Nullable;

/** A hash map from Writables to Writables. Do not change a key while it is in the map. */
public class MapWritable extends AbstractMapWritable<Writable> {
  public MapWritable() {
    super(new KeyTable());
  }

  /** A deep copy. */
  public MapWritable(MapWritable other) {
    this();
    copy(other);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MapWritable && super.equals(other);
  }

  @Override
  public int hashCode() {
    return 1 + super.hashCode(); // As in Hadoop, so that keys keep their partitions.
  }
}
