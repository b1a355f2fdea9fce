package dev.writ.internal.codec.value;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A class and its type arguments, with every wildcard and unknown variable replaced by its bound.
 * An array has its element as its one argument, and a raw type has none.
 */
record JavaType(Class<?> raw, List<JavaType> arguments) {
  private static final JavaType OBJECT = new JavaType(Object.class, List.of());

  static JavaType of(Type type) {
    return of(type, Map.of());
  }

  private static JavaType of(Type type, Map<Type, JavaType> known) {
    if (type instanceof Class<?> plain) {
      return plain.isArray()
          ? arrayOf(of(plain.getComponentType(), known))
          : new JavaType(plain, List.of());
    }
    if (type instanceof ParameterizedType parameterized) {
      return applied(
          (Class<?>) parameterized.getRawType(), parameterized.getActualTypeArguments(), known);
    }
    if (type instanceof GenericArrayType array) {
      return arrayOf(of(array.getGenericComponentType(), known));
    }
    if (type instanceof WildcardType wildcard) {
      return of(wildcard.getUpperBounds()[0], known);
    }
    JavaType value = known.get(type);
    if (value != null) {
      return value;
    }
    // A bound may mention its own variable, as in T extends Comparable<T>.
    Map<Type, JavaType> inBound = new HashMap<>(known);
    inBound.put(type, OBJECT);
    return of(((TypeVariable<?>) type).getBounds()[0], inBound);
  }

  private static JavaType applied(Class<?> raw, Type[] arguments, Map<Type, JavaType> known) {
    return new JavaType(raw, Arrays.stream(arguments).map(each -> of(each, known)).toList());
  }

  private static JavaType arrayOf(JavaType element) {
    return new JavaType(element.raw.arrayType(), List.of(element));
  }

  /** The type of a member that this class or an ancestor declares, given this type's arguments. */
  JavaType resolve(Type member, Class<?> owner) {
    return owner == raw
        ? resolve(member)
        : resolve(raw.getGenericSuperclass()).resolve(member, owner);
  }

  private JavaType resolve(Type member) {
    Map<Type, JavaType> known = new HashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      arguments.get(i).infer(raw.getTypeParameters()[i], known);
    }
    return of(member, known);
  }

  /** A direct subclass, with the arguments that it must have to be of this type. */
  JavaType subtype(Class<?> subclass) {
    Map<Type, JavaType> known = new HashMap<>();
    infer(subclass.getGenericSuperclass(), known);
    for (Type parent : subclass.getGenericInterfaces()) {
      infer(parent, known);
    }
    return applied(subclass, subclass.getTypeParameters(), known);
  }

  /** Learns the variables in {@code pattern} by laying it over this type. */
  private void infer(@Nullable Type pattern, Map<Type, JavaType> known) {
    if (pattern instanceof TypeVariable<?>) {
      if (raw != Object.class) { // A wildcard says less than the variable's bound.
        known.put(pattern, this);
      }
    } else if (pattern instanceof GenericArrayType array && raw.isArray()) {
      arguments.get(0).infer(array.getGenericComponentType(), known);
    } else if (pattern instanceof ParameterizedType parent && parent.getRawType() == raw) {
      for (int i = 0; i < arguments.size(); i++) {
        arguments.get(i).infer(parent.getActualTypeArguments()[i], known);
      }
    }
  }

  /** How many classes this type mentions, itself included. */
  int size() {
    return 1 + arguments.stream().mapToInt(JavaType::size).sum();
  }
}
