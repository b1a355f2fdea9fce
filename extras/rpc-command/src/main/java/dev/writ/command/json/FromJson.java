package dev.writ.command.json;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Defaults;
import com.google.common.base.Throwables;
import dev.writ.internal.base.Printable;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.classes.WritableType;
import dev.writ.internal.protocol.Signature;
import dev.writ.rpc.Added;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes a value of a given type from a tree of {@link JsonText}. What does not fit is refused with
 * an {@code IllegalArgumentException} that names the place, such as {@code argument 1.tags[2]}.
 *
 * @param loader where the classes are that tags name
 */
public record FromJson(ClassLoader loader) {
  public @Nullable Object value(@Nullable Object json, Type type, String place) {
    Class<?> raw = Signature.erase(type);
    if (raw == Optional.class) {
      return Optional.ofNullable(
          json == null ? null : value(json, Types.argument(type, Optional.class, 0), place));
    } else if (json == null && !raw.isPrimitive()) {
      return null;
    } else if (json == null || Scalars.covers(raw)) {
      Object scalar = json == null ? null : Scalars.fromJson(json, raw);
      if (scalar == null) {
        throw expected(Scalars.expectation(raw), json, place);
      }
      return scalar;
    }
    try {
      return compound(json, type, raw, place);
    } catch (ReflectiveOperationException | IOException e) {
      throw new IllegalArgumentException(
          place + ": cannot make a " + raw.getSimpleName() + ": " + Throwables.getRootCause(e), e);
    }
  }

  private @Nullable Object compound(Object json, Type type, Class<?> raw, String place)
      throws ReflectiveOperationException, IOException {
    if (Types.needsTag(raw) || (WritableType.isWritable(raw) && namesClass(json))) {
      return tagged(json, type, raw, place);
    } else if (raw.isArray()) {
      List<@Nullable Object> items = items(json, Types.element(type), place);
      Object array = Array.newInstance(raw.getComponentType(), items.size());
      for (int i = 0; i < items.size(); i++) {
        Array.set(array, i, items.get(i));
      }
      return array;
    } else if (Collection.class.isAssignableFrom(raw)) {
      Collection<@Nullable Object> collection = create(raw);
      collection.addAll(items(json, Types.argument(type, Collection.class, 0), place));
      return collection;
    } else if (Map.class.isAssignableFrom(raw)) {
      return map(json, type, create(raw), place);
    }
    Holder holder = Holder.of(raw);
    if (holder != null) {
      return holder.wrap(requireNonNull(value(json, holder.content(), place)));
    }
    List<Field> fields = Types.fields(raw);
    Map<?, ?> given = objectOf(json, fields, place);
    return raw.isRecord()
        ? record(given, type, raw, place)
        : fill(create(raw), given, fields, type, place);
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // Callers have checked the class.
  private static <T> T create(Class<?> raw) throws ReflectiveOperationException, IOException {
    if (WritableType.isWritable(raw)) {
      return (T) WritableType.of(raw).newInstance();
    }
    for (Object usual :
        List.of(
            new ArrayList<>(),
            new LinkedHashSet<>(),
            new LinkedHashMap<>(),
            new TreeSet<>(),
            new TreeMap<>())) {
      if (raw.isInstance(usual)) {
        return (T) usual;
      }
    }
    return (T) Access.open(raw.getDeclaredConstructor()).newInstance();
  }

  /** Whether an object's only key is a full class name. The name of a field cannot hold a dot. */
  private static boolean namesClass(Object json) {
    return json instanceof Map<?, ?> object
        && object.size() == 1
        && object.keySet().iterator().next().toString().contains(".");
  }

  private @Nullable Object tagged(Object json, Type type, Class<?> raw, String place) {
    String tags =
        raw.isSealed()
            ? Types.subtypes(raw).map(Class::getSimpleName).collect(joining(", ", "one of ", ""))
            : "a built-in type such as Text, or a " + raw.getSimpleName() + " on --classpath";
    if (json instanceof Map<?, ?> object && object.size() == 1) {
      String tag = (String) object.keySet().iterator().next();
      Class<?> actual = Types.tagged(tag, raw, loader);
      if (actual != null && (raw == Object.class || raw.isAssignableFrom(actual))) {
        return value(object.get(tag), Types.narrow(type, actual), place + "." + tag);
      }
    }
    throw expected("{\"TYPE\": value}, where TYPE is " + tags, json, place);
  }

  private List<@Nullable Object> items(Object json, Type element, String place) {
    if (!(json instanceof List<?> given)) {
      throw expected("an array", json, place);
    }
    List<@Nullable Object> items = new ArrayList<>();
    for (Object item : given) {
      items.add(value(item, element, place + "[" + items.size() + "]"));
    }
    return items;
  }

  private Object map(
      Object json, Type type, Map<@Nullable Object, @Nullable Object> map, String place)
      throws IOException {
    Type keys = Types.argument(type, Map.class, 0);
    Type values = Types.argument(type, Map.class, 1);
    int count = 0;
    if (json instanceof Map<?, ?> object) {
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        String at = place + "." + entry.getKey();
        map.put(key((String) entry.getKey(), keys, at), value(entry.getValue(), values, at));
        count++;
      }
    } else if (json instanceof List<?> pairs) {
      for (Object item : pairs) {
        String at = place + "[" + count++ + "]";
        if (!(item instanceof List<?> pair && pair.size() == 2)) {
          throw expected("[key, value]", item, at);
        }
        map.put(value(pair.get(0), keys, at + "[0]"), value(pair.get(1), values, at + "[1]"));
      }
    } else {
      throw expected("an object, or an array of [key, value]", json, place);
    }
    checkArgument(map.size() >= count, "%s: two keys are equal", place);
    return map;
  }

  /** An object's keys are strings even where they stand for numbers. */
  private @Nullable Object key(String text, Type type, String place) throws IOException {
    try {
      return value(text, type, place);
    } catch (IllegalArgumentException notText) {
      return value(JsonText.parseArgument(text, place), type, place);
    }
  }

  private static Map<?, ?> objectOf(Object json, List<Field> fields, String place) {
    List<String> names = fields.stream().map(Field::getName).toList();
    if (!(json instanceof Map<?, ?> object)) {
      throw expected("an object with " + names, json, place);
    }
    for (Object name : object.keySet()) {
      checkArgument(names.contains(name), "%s: there is no \"%s\", only %s", place, name, names);
    }
    return object;
  }

  private Object record(Map<?, ?> given, Type type, Class<?> raw, String place)
      throws ReflectiveOperationException {
    RecordComponent[] components = raw.getRecordComponents();
    Class<?>[] classes = new Class<?>[components.length];
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < components.length; i++) {
      RecordComponent component = components[i];
      String name = component.getName();
      Type held = Types.member(type, component.getGenericType());
      classes[i] = component.getType();
      if (given.containsKey(name) || classes[i] == Optional.class) {
        values[i] = value(given.get(name), held, place + "." + name);
      } else if (component.isAnnotationPresent(Added.class)) {
        values[i] = absent(held, place);
      } else {
        throw new IllegalArgumentException(place + ": \"" + name + "\" is missing");
      }
    }
    return Access.open(raw.getDeclaredConstructor(classes)).newInstance(values);
  }

  /** The value of a component that the JSON leaves out: the same as when an older peer omits it. */
  private @Nullable Object absent(Type type, String place) {
    Class<?> raw = Signature.erase(type);
    if (raw.isArray()) {
      return Array.newInstance(raw.getComponentType(), 0);
    }
    return raw == List.class || raw == Set.class || raw == Map.class
        ? value(List.of(), type, place)
        : Defaults.defaultValue(raw);
  }

  /** A field that is left out keeps what the constructor gave it. */
  private Object fill(Object instance, Map<?, ?> given, List<Field> fields, Type type, String place)
      throws IllegalAccessException {
    for (Field field : fields) {
      String name = field.getName();
      if (given.containsKey(name)) {
        field.set(
            instance,
            value(given.get(name), Types.member(type, field.getGenericType()), place + "." + name));
      }
    }
    return instance;
  }

  private static IllegalArgumentException expected(
      String what, @Nullable Object json, String place) {
    return new IllegalArgumentException(
        place + ": expected " + what + ", but found " + Printable.clip(JsonText.format(json), 60));
  }
}
