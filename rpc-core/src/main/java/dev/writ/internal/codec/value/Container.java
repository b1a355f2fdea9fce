package dev.writ.internal.codec.value;

import static java.util.Map.entry;

import com.google.common.base.Throwables;
import dev.writ.internal.codec.classes.Supertypes;
import dev.writ.internal.codec.memory.Footprints;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A class of collection or map that can be declared, and the table of them all. Each is read as a
 * plain {@code ArrayList}, {@code LinkedHashSet} or {@code LinkedHashMap}, and copied from that.
 *
 * @param kind what it is on the wire
 * @param isSorted whether it keeps its elements or keys in their natural order
 * @param bytesEach what the copy takes of the heap for each element or entry
 * @param copier null if the plain one will do
 */
public record Container(Kind kind, boolean isSorted, int bytesEach, @Nullable Copier copier) {
  /** Makes the declared class. */
  public interface Copier {
    /** Copies a collection or map, whose elements or keys are declared as {@code keyClass}. */
    Object copy(Object plain, Class<?> keyClass);
  }

  private static final int SLOT = 2 * Footprints.REFERENCE;
  private static final int NODE = Footprints.HASH_ENTRY;

  /** By simple name, since some exist only in later JDKs. None takes quadratic time to fill. */
  @SuppressWarnings({"JdkObsolete", "unchecked", "rawtypes"})
  private static final Map<String, Container> OF_JDK =
      table(
          List.of(
              entry("Iterable Collection SequencedCollection List ArrayList", plain(Kind.LIST)),
              entry("Set SequencedSet HashSet LinkedHashSet", plain(Kind.SET)),
              entry("Map SequencedMap HashMap LinkedHashMap", plain(Kind.MAP)),
              entry("Queue Deque LinkedList", list(NODE, LinkedList::new)),
              entry("ArrayDeque", list(SLOT, ArrayDeque::new)),
              entry("Vector", list(SLOT, Vector::new)),
              entry("Stack", list(SLOT, items -> filled(new Stack<>(), items))),
              entry("CopyOnWriteArrayList", list(SLOT, CopyOnWriteArrayList::new)),
              entry("ConcurrentLinkedQueue", list(NODE, ConcurrentLinkedQueue::new)),
              entry("ConcurrentLinkedDeque", list(NODE, ConcurrentLinkedDeque::new)),
              entry("PriorityQueue", sorted(Kind.LIST, items -> new PriorityQueue<>(items))),
              entry(
                  "SortedSet NavigableSet TreeSet",
                  sorted(Kind.SET, items -> new TreeSet<>(items))),
              entry(
                  "ConcurrentSkipListSet",
                  sorted(Kind.SET, items -> new ConcurrentSkipListSet<>(items))),
              entry("SortedMap NavigableMap TreeMap", map(true, map -> new TreeMap<>(map))),
              entry(
                  "ConcurrentNavigableMap ConcurrentSkipListMap",
                  map(true, map -> new ConcurrentSkipListMap<>(map))),
              entry("ConcurrentMap ConcurrentHashMap", map(false, ConcurrentHashMap::new)),
              entry(
                  "EnumSet",
                  new Container(
                      Kind.SET,
                      false,
                      0,
                      (items, key) -> filled(EnumSet.noneOf((Class) key), (Collection) items))),
              entry(
                  "EnumMap",
                  new Container(
                      Kind.MAP,
                      false,
                      0,
                      (entries, key) -> {
                        Map map = new EnumMap(key);
                        map.putAll((Map) entries);
                        return map;
                      }))));

  private static final Map<String, Kind> OF_GUAVA =
      Map.of(
          "ImmutableCollection", Kind.LIST,
          "ImmutableList", Kind.LIST,
          "ImmutableSet", Kind.SET,
          "ImmutableSortedSet", Kind.SET,
          "ImmutableMap", Kind.MAP,
          "ImmutableSortedMap", Kind.MAP);

  /** Null unless the class is in the table. */
  public static @Nullable Container of(Class<?> declared) {
    if (Supertypes.isOfJdk(declared)) {
      boolean holds =
          Iterable.class.isAssignableFrom(declared) || Map.class.isAssignableFrom(declared);
      return holds ? OF_JDK.get(declared.getSimpleName()) : null;
    }
    // The application's Guava need not be ours, and shading would rewrite the package's full name.
    boolean isGuava = declared.getPackageName().endsWith("google.common.collect");
    Kind kind = isGuava ? OF_GUAVA.get(declared.getSimpleName()) : null;
    return kind == null ? null : ofGuava(declared, kind);
  }

  private static @Nullable Container ofGuava(Class<?> declared, Kind kind) {
    Method copyOf;
    try {
      String maker = declared.getName().replace("ImmutableCollection", "ImmutableList");
      copyOf =
          Class.forName(maker, false, declared.getClassLoader())
              .getMethod("copyOf", kind == Kind.MAP ? Map.class : Collection.class);
    } catch (ReflectiveOperationException strippedFromTheJar) {
      return null;
    }
    Copier copier =
        (plain, key) -> {
          try {
            return copyOf.invoke(null, plain);
          } catch (ReflectiveOperationException e) {
            Throwable cause = Throwables.getRootCause(e);
            Throwables.throwIfUnchecked(cause);
            throw new IllegalStateException(cause);
          }
        };
    boolean isSorted = declared.getSimpleName().contains("Sorted");
    return new Container(kind, isSorted, kind == Kind.LIST ? SLOT : NODE, copier);
  }

  private static Map<String, Container> table(List<Map.Entry<String, Container>> rows) {
    Map<String, Container> byName = new HashMap<>();
    rows.forEach(
        row -> List.of(row.getKey().split(" ")).forEach(name -> byName.put(name, row.getValue())));
    return Map.copyOf(byName);
  }

  private static Container plain(Kind kind) {
    return new Container(kind, false, 0, null);
  }

  private static Container list(int bytesEach, Function<Collection<?>, Object> copy) {
    return new Container(
        Kind.LIST, false, bytesEach, (plain, key) -> copy.apply((Collection<?>) plain));
  }

  private static Container sorted(Kind kind, Function<Collection<?>, Object> copy) {
    return new Container(kind, true, NODE, (plain, key) -> copy.apply((Collection<?>) plain));
  }

  private static Container map(boolean isSorted, Function<Map<?, ?>, Object> copy) {
    return new Container(Kind.MAP, isSorted, NODE, (plain, key) -> copy.apply((Map<?, ?>) plain));
  }

  private static Object filled(Collection<Object> empty, Collection<?> items) {
    empty.addAll(items);
    return empty;
  }
}
