package dev.writ.internal.codec.memory;

import com.google.common.collect.Sets;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates of the bytes that objects take in HotSpot's heap. The contents of strings and primitive
 * arrays are left out, because a message is charged its own size for those.
 */
public final class Footprints {
  /** References are compressed in a heap below 32 GiB. */
  public static final int REFERENCE = Runtime.getRuntime().maxMemory() < 32L << 30 ? 4 : 8;

  private static final int HEADER = 12;

  /** An array without its elements, with the padding that it has on average. */
  public static final int ARRAY = 20;

  public static final int STRING = object(1, 6) + ARRAY;

  /** A node of a linked hash table, and its share of the table. */
  public static final int HASH_ENTRY = object(5, 4) + 2 * REFERENCE;

  private static final int MOST_WEIGHED = 256;

  private Footprints() {}

  /** An object with so many references and bytes of primitives. */
  public static int object(int references, int bytes) {
    return (HEADER + references * REFERENCE + bytes + 7) & ~7;
  }

  public static long references(int count) {
    return ARRAY + (long) count * REFERENCE;
  }

  /** An {@code ArrayList}, which has spare room and is copied as it grows. */
  public static long list(int count) {
    return object(1, 8) + references(count) + (long) count * REFERENCE;
  }

  /** A {@code LinkedHashMap} or {@code LinkedHashSet}. */
  public static long hashTable(int count) {
    return object(6, 17) + ARRAY + (long) count * HASH_ENTRY;
  }

  /** An instance of a class, without what it refers to. */
  public static int shallow(Class<?> type) {
    return object(0, fieldsOf(type).stream().mapToInt(field -> widthOf(field.getType())).sum());
  }

  /** A new object with all that its constructor made, which is what a second one does not share. */
  public static long ofNew(@Nullable Object first, @Nullable Object second) {
    return unshared(first, second, Sets.newIdentityHashSet());
  }

  private static long unshared(@Nullable Object one, @Nullable Object other, Set<Object> seen) {
    if (one == null || one == other || seen.size() >= MOST_WEIGHED || !seen.add(one)) {
      return 0;
    }
    Class<?> type = one.getClass();
    Object twin = other != null && other.getClass() == type ? other : null;
    if (type.isArray()) {
      long size = ARRAY + (long) Array.getLength(one) * widthOf(type.getComponentType());
      if (one instanceof Object[] ones && twin instanceof Object[] twins) {
        for (int i = 0; i < Math.min(ones.length, twins.length); i++) {
          size += unshared(ones[i], twins[i], seen);
        }
      }
      return size;
    }
    long size = shallow(type);
    if (type.getClassLoader() == null) {
      return size + insideJdkObject(one);
    }
    for (Field field : fieldsOf(type)) {
      if (!field.getType().isPrimitive() && field.trySetAccessible()) {
        try {
          size += unshared(field.get(one), twin == null ? null : field.get(twin), seen);
        } catch (IllegalAccessException e) {
          throw new LinkageError("The field was opened", e);
        }
      }
    }
    return size;
  }

  /** The JDK's fields are closed to reflection. */
  private static long insideJdkObject(Object value) {
    if (value instanceof Map<?, ?> map) {
      return (long) map.size() * HASH_ENTRY;
    } else if (value instanceof Collection<?> items) {
      return (long) items.size() * REFERENCE;
    }
    return value instanceof Buffer buffer ? ARRAY + buffer.capacity() : 0;
  }

  private static List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      try {
        fields.addAll(List.of(owner.getDeclaredFields()));
      } catch (LinkageError classOfFieldIsMissing) {
        // Such a class can still be used, so the estimate does without its fields.
      }
    }
    fields.removeIf(field -> Modifier.isStatic(field.getModifiers()));
    return fields;
  }

  private static int widthOf(Class<?> type) {
    return switch (type.getName()) {
      case "boolean", "byte" -> 1;
      case "char", "short" -> 2;
      case "int", "float" -> 4;
      case "long", "double" -> 8;
      default -> REFERENCE;
    };
  }
}
