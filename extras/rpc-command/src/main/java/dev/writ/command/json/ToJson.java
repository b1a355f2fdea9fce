package dev.writ.command.json;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import dev.writ.command.json.JsonText.Numeral;
import dev.writ.internal.codec.classes.WritableType;
import dev.writ.internal.codec.fields.Property;
import dev.writ.internal.codec.fields.Structure;
import dev.writ.internal.protocol.Signature;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a value into a tree for {@link JsonText}, from which {@link FromJson} makes it again. */
public final class ToJson {
  /**
   * Stops a cycle in a hand-written Writable. The wire refuses other values long before this depth.
   */
  private static final int DEEPEST = 450;

  private ToJson() {}

  public static @Nullable Object of(@Nullable Object value, Type type) throws IOException {
    try {
      return tree(value, type, 0);
    } catch (ReflectiveOperationException e) {
      throw new IOException("cannot show the result: " + Throwables.getRootCause(e), e);
    }
  }

  private static @Nullable Object tree(@Nullable Object value, Type type, int depth)
      throws ReflectiveOperationException, IOException {
    if (value == null) {
      return null;
    } else if (depth > DEEPEST) {
      throw new IOException(
          "cannot show the result: a " + value.getClass().getName() + " in it refers to itself");
    }
    Class<?> declared = Signature.erase(type);
    Class<?> actual =
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    if (Scalars.covers(declared)) {
      return Scalars.toJson(value, declared);
    } else if (actual != declared
        && (Types.needsTag(declared) || WritableType.isWritable(declared))) {
      return Collections.singletonMap(
          Types.tagOf(actual, declared), tree(value, Types.narrow(type, actual), depth + 1));
    } else if (Optionals.covers(declared)) {
      return tree(Optionals.unwrap(value), Optionals.content(type), depth + 1);
    } else if (value instanceof Map<?, ?> map) {
      return entries(map, type, depth + 1);
    } else if (Types.isContainer(declared)) {
      Object[] items = Iterables.toArray((Iterable<?>) value, Object.class);
      return list(items, Types.argument(type, Iterable.class, 0), depth + 1);
    } else if (ProtoJson.covers(declared)) {
      return ProtoJson.toJson(value);
    } else if (declared.isArray()) {
      return list(value, Types.element(type), depth + 1);
    }
    Holder holder = Holder.of(declared);
    return holder != null
        ? tree(holder.unwrap(value), holder.content(), depth + 1)
        : fields(value, type, depth + 1);
  }

  private static Object list(Object array, Type element, int depth)
      throws ReflectiveOperationException, IOException {
    List<@Nullable Object> items = new ArrayList<>();
    for (int i = 0; i < Array.getLength(array); i++) {
      items.add(tree(Array.get(array, i), element, depth));
    }
    return items;
  }

  /** An object if the keys allow that, and else a list of pairs. */
  private static Object entries(Map<?, ?> map, Type type, int depth)
      throws ReflectiveOperationException, IOException {
    Type keys = Types.argument(type, Map.class, 0);
    Type values = Types.argument(type, Map.class, 1);
    List<Object> pairs = new ArrayList<>();
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object key = tree(entry.getKey(), keys, depth);
      Object value = tree(entry.getValue(), values, depth);
      pairs.add(Arrays.asList(key, value));
      if (key instanceof Numeral number) {
        object.put(number.text(), value);
      } else if (key instanceof String || key instanceof Boolean) {
        object.put(key.toString(), value);
      }
    }
    return object.size() == pairs.size() ? object : pairs;
  }

  private static Object fields(Object value, Type type, int depth)
      throws ReflectiveOperationException, IOException {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    Structure structure = Types.structureOf(Signature.erase(type));
    if (structure != null) {
      for (Property property : structure.properties()) {
        object.put(
            property.name(), tree(property.get(value), Types.property(type, property), depth));
      }
      return object;
    }
    for (Field field : Types.fields(Signature.erase(type))) {
      object.put(
          field.getName(),
          tree(field.get(value), Types.member(type, field.getGenericType()), depth));
    }
    return object;
  }
}
