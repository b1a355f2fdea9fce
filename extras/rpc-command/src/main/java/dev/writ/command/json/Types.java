package dev.writ.command.json;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import com.google.common.reflect.TypeToken;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.classes.PerClass;
import dev.writ.internal.codec.classes.WireNames;
import dev.writ.internal.codec.classes.WritableType;
import dev.writ.internal.codec.fields.Property;
import dev.writ.internal.codec.fields.Structure;
import dev.writ.internal.codec.value.Container;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What both directions of the JSON mapping need to know about Java's types. */
final class Types {
  private static final String HADOOP_PREFIX = "org.apache.hadoop.io.";
  private static final PerClass<Optional<Structure>> STRUCTURES = new PerClass<>(Types::analyse);

  private Types() {}

  /** The type of a field or component, given the type arguments of its owner. */
  static Type member(Type owner, Type declared) {
    return owner instanceof Class<?>
        ? declared
        : TypeToken.of(owner).resolveType(declared).getType();
  }

  /** What a collection, a map or an optional holds. */
  static Type argument(Type type, Class<?> container, int index) {
    return TypeToken.of(type).resolveType(container.getTypeParameters()[index]).getType();
  }

  static Type element(Type array) {
    return requireNonNull(TypeToken.of(array).getComponentType()).getType();
  }

  /** A subclass, with the type arguments that its parent implies. */
  static Type narrow(Type declared, Class<?> subclass) {
    return declared instanceof ParameterizedType && subclass.getTypeParameters().length > 0
        ? TypeToken.of(declared).getSubtype(subclass).getType()
        : subclass;
  }

  static boolean isOfJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }

  static boolean isBuiltInWritable(Class<?> type) {
    return !type.isPrimitive() && !isOfJdk(type) && WireNames.builtIn(WireNames.of(type)) != null;
  }

  /** Whether a value must say which class it is, as in <code>{"Text": "a"}</code>. */
  static boolean needsTag(Class<?> type) {
    if (isOfJdk(type) || type.isPrimitive() || type.isArray() || type.isEnum()) {
      return type == Object.class || type == Enum.class;
    }
    return Modifier.isAbstract(type.getModifiers()) && Container.of(type) == null;
  }

  static boolean isContainer(Class<?> type) {
    return type == Iterable.class
        || Collection.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type);
  }

  /** Null for a class that only a codec or its own methods can make again. */
  static @Nullable Structure structureOf(Class<?> type) {
    return STRUCTURES.get(type).orElse(null);
  }

  private static Optional<Structure> analyse(Class<?> type) {
    try {
      return WritableType.isWritable(type) && !type.isRecord()
          ? Optional.empty()
          : Optional.of(Structure.of(type));
    } catch (IllegalArgumentException hasNone) {
      return Optional.empty();
    }
  }

  /** The type of a property, which a generic ancestor may have declared. */
  static Type property(Type owner, Property property) {
    return property.type() instanceof Class<?> plain
        ? plain
        : TypeToken.of(owner).resolveType(property.type()).getType();
  }

  static String tagOf(Class<?> actual, Class<?> declared) {
    Class<?> type = Primitives.unwrap(actual);
    if (type.isArray()) {
      return tagOf(type.getComponentType(), Object.class) + "[]";
    }
    return declared.isSealed() || type == String.class || isBuiltInWritable(type)
        ? type.getSimpleName()
        : type.getName();
  }

  /** The reverse of {@link #tagOf}, or null if there is no such class. */
  static @Nullable Class<?> tagged(String tag, Class<?> declared, ClassLoader loader) {
    if (declared.isSealed()) {
      return subtypes(declared)
          .filter(type -> type.getSimpleName().equals(tag))
          .findFirst()
          .orElse(null);
    }
    if (tag.endsWith("[]")) {
      Class<?> element = tagged(tag.substring(0, tag.length() - 2), Object.class, loader);
      return element == null ? null : element.arrayType();
    }
    Class<?> plain = WireNames.builtIn(tag.equals("String") ? String.class.getName() : tag);
    if (plain != null && !tag.startsWith(HADOOP_PREFIX)) {
      return plain;
    }
    Class<?> ours = WireNames.builtIn(HADOOP_PREFIX + tag);
    if (ours != null && declared.isAssignableFrom(ours)) {
      return ours;
    }
    try {
      return Class.forName(ours != null ? HADOOP_PREFIX + tag : tag, false, loader);
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }

  static Stream<Class<?>> subtypes(Class<?> sealed) {
    return Stream.of(sealed.getPermittedSubclasses())
        .flatMap(type -> type.isSealed() && needsTag(type) ? subtypes(type) : Stream.of(type));
  }

  /**
   * The fields of a hand-written class, its superclasses' first. A Hadoop configuration is left
   * out.
   */
  static List<Field> fields(Class<?> type) {
    if (isOfJdk(type)) {
      return List.of();
    }
    List<Field> fields = new ArrayList<>(fields(type.getSuperclass()));
    for (Field field : type.getDeclaredFields()) {
      if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
          && !field.isSynthetic()
          && !field.getType().getName().equals("org.apache.hadoop.conf.Configuration")) {
        fields.add(Access.open(field));
      }
    }
    return fields;
  }
}
