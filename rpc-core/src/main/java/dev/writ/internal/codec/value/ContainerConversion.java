package dev.writ.internal.codec.value;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.writ.internal.base.Printable;
import dev.writ.internal.codec.classes.PerClass;
import dev.writ.internal.codec.classes.Supertypes;
import dev.writ.internal.codec.memory.Footprints;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Between one declared {@link Container} and the plain one. It refuses what would be lost. */
final class ContainerConversion implements ConvertingCoder.Conversion {
  private static final int EMPTY_COPY = 128;
  private static final PerClass<Boolean> ADDS_STATE =
      new PerClass<>(ContainerConversion::addsState);

  /** The queues that iterate in the order in which they are polled. */
  private static final List<Class<?>> ORDERED_QUEUES =
      List.of(
          Deque.class,
          ConcurrentLinkedQueue.class,
          ArrayBlockingQueue.class,
          LinkedBlockingQueue.class,
          LinkedTransferQueue.class);

  private final String place;
  private final Class<?> declared;
  private final Container container;
  private final Class<?> keyClass;
  private final boolean isConcrete;
  private final long emptyFootprint;

  /** Whether the output is one in which a count can be corrected afterwards. */
  private final boolean countsLater;

  ContainerConversion(
      String place,
      Class<?> declared,
      Container container,
      Class<?> keyClass,
      boolean countsLater) {
    this.place = place;
    this.declared = declared;
    this.container = container;
    this.keyClass = keyClass;
    this.countsLater = countsLater;
    isConcrete = !Modifier.isAbstract(declared.getModifiers());
    int constants = keyClass.isEnum() ? keyClass.getEnumConstants().length : 0;
    long table =
        declared == EnumMap.class
            ? Footprints.references(constants)
            : declared == EnumSet.class ? constants / Byte.SIZE : 0;
    emptyFootprint = container.copier() == null ? 0 : EMPTY_COPY + table;
  }

  @Override
  public Object toPlain(Object value) throws IOException {
    if (isConcrete && value.getClass() != declared && ADDS_STATE.get(value.getClass())) {
      throw new IOException(
          "A %s has fields that the %s declared for %s would lose. Send them beside it."
              .formatted(value.getClass().getName(), declared.getSimpleName(), place));
    }
    if (declared == LinkedHashMap.class && isInAccessOrder(value)) {
      throw new IOException(
          "The access order of %s cannot be sent. Declare it as a Map.".formatted(place));
    }
    Comparator<?> order = comparatorOf(value);
    if (container.isSorted() && !isNatural(order)) {
      throw new IOException(
          "The comparator of %s cannot be sent. Use the natural order, or declare a List, Set or Map."
              .formatted(place));
    }
    if (value instanceof PriorityQueue<?> || value instanceof PriorityBlockingQueue<?>) {
      return sorted((Collection<?>) value, order); // Their iterators keep to no order.
    }
    if (declared == Queue.class
        && value instanceof Queue<?>
        && ORDERED_QUEUES.stream().noneMatch(kind -> kind.isInstance(value))) {
      throw new IOException(
          "A %s may be polled in another order than it iterates. For %s, poll it into an ArrayDeque."
              .formatted(value.getClass().getName(), place));
    }
    if (container.kind() != Kind.LIST || value instanceof Collection<?>) {
      return value;
    }
    Iterable<?> items = (Iterable<?>) value;
    return countsLater ? uncounted(items) : Lists.newArrayList(items);
  }

  private static boolean addsState(Class<?> type) {
    return !Supertypes.isOfJdk(type)
        && (addsState(type.getSuperclass())
            || Arrays.stream(type.getDeclaredMethods())
                .anyMatch(method -> method.getName().equals("removeEldestEntry"))
            || Arrays.stream(type.getDeclaredFields())
                .filter(field -> !field.isSynthetic())
                .anyMatch(f -> (f.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0));
  }

  /** The map does not tell, but its clone behaves alike. */
  @SuppressWarnings("unchecked") // The clone is emptied first.
  private static boolean isInAccessOrder(Object map) {
    Map<Integer, Integer> probe = (Map<Integer, Integer>) ((LinkedHashMap<?, ?>) map).clone();
    probe.clear();
    List.of(1, 2, 1).forEach(key -> probe.put(key, key));
    return probe.keySet().iterator().next() == 2;
  }

  private static @Nullable Comparator<?> comparatorOf(Object value) {
    if (value instanceof SortedSet<?> set) {
      return set.comparator();
    } else if (value instanceof SortedMap<?, ?> map) {
      return map.comparator();
    } else if (value instanceof PriorityQueue<?> queue) {
      return queue.comparator();
    }
    return value instanceof PriorityBlockingQueue<?> queue ? queue.comparator() : null;
  }

  private static boolean isNatural(@Nullable Comparator<?> order) {
    return order == null
        || order.equals(Comparator.naturalOrder())
        || order.getClass().getName().endsWith("google.common.collect.NaturalOrdering");
  }

  @SuppressWarnings("unchecked") // It is the queue's own comparator.
  private static List<?> sorted(Collection<?> queue, @Nullable Comparator<?> order) {
    List<Object> items = new ArrayList<>(queue);
    items.sort((Comparator<Object>) order);
    return items;
  }

  /**
   * Not a copy, so that one without an end meets the limit of a message and not that of the heap.
   */
  private static Collection<?> uncounted(Iterable<?> items) {
    return new AbstractCollection<Object>() {
      @Override
      public Iterator<Object> iterator() {
        return Iterators.unmodifiableIterator(items.iterator());
      }

      @Override
      public int size() {
        return 0;
      }
    };
  }

  @Override
  public Object fromPlain(Object plain) throws IOException {
    if (container.copier() == null) {
      return plain;
    }
    Object copy;
    try {
      copy = container.copier().copy(plain, keyClass);
    } catch (RuntimeException e) {
      throw new IOException(
          "The %s of %s cannot hold %s"
              .formatted(
                  declared.getSimpleName(),
                  place,
                  holdsNull(plain) ? "null" : "what was sent: " + Printable.of(e.toString())),
          e);
    }
    if (sizeOf(copy) != sizeOf(plain)) { // As 1.0 and 1.00 are one to a sorted set.
      throw new IOException(
          "Of %s, %d were sent, but only %d differ in the receiver's %s"
              .formatted(place, sizeOf(plain), sizeOf(copy), declared.getSimpleName()));
    }
    return copy;
  }

  private static boolean holdsNull(Object plain) {
    return plain instanceof Map<?, ?> map
        ? map.containsKey(null) || map.containsValue(null)
        : ((Collection<?>) plain).contains(null);
  }

  private static int sizeOf(Object container) {
    return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
  }

  @Override
  public long footprint(Object plain) {
    return emptyFootprint + (long) sizeOf(plain) * container.bytesEach();
  }
}
