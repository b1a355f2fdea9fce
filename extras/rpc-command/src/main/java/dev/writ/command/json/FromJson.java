package dev.writ.command.json;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Defaults;
import com.google.common.base.Throwables;
import dev.writ.internal.base.Printable;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.classes.WritableType;
import dev.writ.internal.codec.fields.Property;
import dev.writ.internal.codec.fields.Structure;
import dev.writ.internal.codec.value.Container;
import dev.writ.internal.codec.value.Kind;
import dev.writ.internal.protocol.Signature;
import dev.writ.rpc.Added;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
    if (Optionals.covers(raw)) {
      return Optionals.wrap(json == null ? null : value(json, Optionals.content(type), place), raw);
    } else if (json == null && !raw.isPrimitive()) {
      return null;
    } else if (json == null || Scalars.covers(raw)) {
      return scalar(json, raw, place);
    }
    try {
      return compound(json, type, raw, place);
    } catch (ReflectiveOperationException | IOException e) {
      throw cannotMake(raw, e, place);
    }
  }

  static Object scalar(@Nullable Object json, Class<?> type, String place) {
    Object scalar = json == null ? null : Scalars.fromJson(json, type);
    if (scalar == null) {
      throw expected(Scalars.expectation(type), json, place);
    }
    return scalar;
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
    } else if (Types.isContainer(raw)) {
      return container(json, type, raw, place);
    } else if (ProtoJson.covers(raw)) {
      return ProtoJson.fromJson(json, raw, place);
    }
    Holder holder = Holder.of(raw);
    if (holder != null) {
      return holder.wrap(requireNonNull(value(json, holder.content(), place)));
    }
    Structure structure = Types.structureOf(raw);
    return structure != null
        ? construct(json, type, structure, place)
        : fill(create(raw), json, type, place);
  }

  private static Object create(Class<?> raw) throws ReflectiveOperationException, IOException {
    return WritableType.isWritable(raw)
        ? WritableType.of(raw).newInstance()
        : Access.open(raw.getDeclaredConstructor()).newInstance();
  }

  /** One of the table's is filled as a plain one and then copied, as the wire does it. */
  @SuppressWarnings("unchecked") // The elements are made to suit the declared type.
  private Object container(Object json, Type type, Class<?> raw, String place)
      throws ReflectiveOperationException, IOException {
    Container known = Container.of(raw);
    boolean isMap = Map.class.isAssignableFrom(raw);
    Type keys = Types.argument(type, isMap ? Map.class : Iterable.class, 0);
    Object plain;
    if (isMap) {
      plain = known == null ? create(raw) : new LinkedHashMap<>();
      putAll(json, type, (Map<@Nullable Object, @Nullable Object>) plain, place);
    } else {
      plain =
          known == null
              ? create(raw)
              : known.kind() == Kind.SET ? new LinkedHashSet<>() : new ArrayList<>();
      ((Collection<@Nullable Object>) plain).addAll(items(json, keys, place));
    }
    Container.Copier copier = known == null ? null : known.copier();
    Object made;
    try {
      made = copier == null ? plain : copier.copy(plain, Signature.erase(keys));
    } catch (RuntimeException e) {
      throw cannotMake(raw, e, place);
    }
    checkArgument(
        sizeOf(made) >= sizeOf(json), "%s: two %s are equal", place, isMap ? "keys" : "elements");
    return made;
  }

  private static int sizeOf(Object container) {
    return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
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

  private void putAll(
      Object json, Type type, Map<@Nullable Object, @Nullable Object> map, String place)
      throws IOException {
    Type keys = Types.argument(type, Map.class, 0);
    Type values = Types.argument(type, Map.class, 1);
    if (json instanceof Map<?, ?> object) {
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        String at = place + "." + entry.getKey();
        map.put(key((String) entry.getKey(), keys, at), value(entry.getValue(), values, at));
      }
    } else if (json instanceof List<?> pairs) {
      int count = 0;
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
  }

  /** An object's keys are strings even where they stand for numbers. */
  private @Nullable Object key(String text, Type type, String place) throws IOException {
    try {
      return value(text, type, place);
    } catch (IllegalArgumentException notText) {
      return value(JsonText.parseArgument(text, place), type, place);
    }
  }

  private static Map<?, ?> objectOf(Object json, List<String> names, String place) {
    if (!(json instanceof Map<?, ?> object)) {
      throw expected("an object with " + names, json, place);
    }
    for (Object name : object.keySet()) {
      if (!names.contains(name)) {
        throw noSuchField(name, names, place);
      }
    }
    return object;
  }

  private Object construct(Object json, Type type, Structure structure, String place) {
    List<Property> properties = structure.properties();
    Map<?, ?> given = objectOf(json, properties.stream().map(Property::name).toList(), place);
    @Nullable Object[] values = new Object[properties.size()];
    BitSet absent = new BitSet();
    for (int i = 0; i < values.length; i++) {
      Property property = properties.get(i);
      String name = property.name();
      Type held = Types.property(type, property);
      absent.set(i, !given.containsKey(name));
      if (!absent.get(i) || Optionals.covers(Signature.erase(held))) {
        values[i] = value(given.get(name), held, place + "." + name);
      } else if (property.has(Added.class)) {
        values[i] = absent(held, place);
      } else if (isBean(structure.type())) {
        values[i] = Defaults.defaultValue(property.erasure());
      } else {
        throw new IllegalArgumentException(place + ": \"" + name + "\" is missing");
      }
    }
    try {
      return structure.create(values, absent);
    } catch (Throwable e) {
      Throwables.throwIfInstanceOf(e, Error.class);
      throw cannotMake(structure.type(), e, place);
    }
  }

  /** Whether it can be made empty, and so has a default for each field. */
  private static boolean isBean(Class<?> type) {
    return !type.isRecord()
        && Stream.of(type.getDeclaredConstructors())
            .anyMatch(each -> each.getParameterCount() == 0);
  }

  /** The value of a component that the JSON leaves out: the same as when an older peer omits it. */
  private @Nullable Object absent(Type type, String place) {
    Class<?> raw = Signature.erase(type);
    if (raw.isArray()) {
      return Array.newInstance(raw.getComponentType(), 0);
    }
    return Container.of(raw) != null ? value(List.of(), type, place) : Defaults.defaultValue(raw);
  }

  /** A field that is left out keeps what the constructor gave it. */
  private Object fill(Object instance, Object json, Type type, String place)
      throws IllegalAccessException {
    List<Field> fields = Types.fields(instance.getClass());
    Map<?, ?> given = objectOf(json, fields.stream().map(Field::getName).toList(), place);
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

  private static IllegalArgumentException cannotMake(Class<?> type, Throwable cause, String place) {
    return new IllegalArgumentException(
        place + ": cannot make a " + type.getSimpleName() + ": " + Throwables.getRootCause(cause),
        cause);
  }

  static IllegalArgumentException noSuchField(Object name, List<String> names, String place) {
    return new IllegalArgumentException(
        "%s: there is no \"%s\", only %s".formatted(place, name, names));
  }

  static IllegalArgumentException expected(String what, @Nullable Object json, String place) {
    return new IllegalArgumentException(
        place + ": expected " + what + ", but found " + Printable.clip(JsonText.format(json), 60));
  }
}
