package dev.writ.io;

import java.util.Comparator;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A map of Writables in the order of its keys. Do not change a key while it is in the map. */
@SuppressWarnings("JdkObsolete") // Code written for Hadoop expects a SortedMap.
public class SortedMapWritable<K extends WritableComparable<? super K>>
    extends AbstractMapWritable<K> implements SortedMap<K, Writable> {
  public SortedMapWritable() {
    super(new TreeMap<>());
  }

  /** A deep copy. */
  public SortedMapWritable(SortedMapWritable<K> other) {
    this();
    copy(other);
  }

  private SortedMap<K, Writable> sorted() {
    return (SortedMap<K, Writable>) entries;
  }

  /** Null, for the keys' natural order. */
  @Override
  public @Nullable Comparator<? super K> comparator() {
    return null;
  }

  @Override
  public K firstKey() {
    return sorted().firstKey();
  }

  @Override
  public K lastKey() {
    return sorted().lastKey();
  }

  @Override
  public SortedMap<K, Writable> headMap(K toKey) {
    return sorted().headMap(toKey);
  }

  @Override
  public SortedMap<K, Writable> tailMap(K fromKey) {
    return sorted().tailMap(fromKey);
  }

  @Override
  public SortedMap<K, Writable> subMap(K fromKey, K toKey) {
    return sorted().subMap(fromKey, toKey);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SortedMapWritable && super.equals(other);
  }

  @Override
  public int hashCode() {
    return entries.hashCode();
  }
}
