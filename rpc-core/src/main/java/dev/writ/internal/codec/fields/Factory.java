package dev.writ.internal.codec.fields;

import com.google.common.primitives.Ints;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.memory.Footprints;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where the instances of a {@link Structure} come from. Immutable. */
sealed interface Factory {
  /** As {@link Structure#create} takes them. */
  Object make(@Nullable Object[] values, BitSet absent) throws Throwable;

  /** A handle of this type, which has a parameter for each property. */
  MethodHandle handle(MethodType creating) throws IllegalAccessException;

  long footprint();

  /** Whether it is given this property. */
  boolean takes(int property);

  static Factory canonical(Class<?> record, List<Property> properties) {
    Class<?>[] types = properties.stream().map(Property::erasure).toArray(Class<?>[]::new);
    try {
      return new ByConstructor(
          record.getDeclaredConstructor(types),
          IntStream.range(0, types.length).toArray(),
          Map.of());
    } catch (NoSuchMethodException e) {
      throw new LinkageError("Every record has a canonical constructor", e);
    }
  }

  /** The one instance of a class such as a Kotlin {@code object}. */
  record Singleton(Field instance) implements Factory {
    @Override
    public Object make(@Nullable Object[] values, BitSet absent) throws IllegalAccessException {
      return instance.get(null);
    }

    @Override
    public MethodHandle handle(MethodType creating) throws IllegalAccessException {
      return MethodHandles.lookup().unreflectGetter(instance).asType(creating);
    }

    @Override
    public long footprint() {
      return 0;
    }

    @Override
    public boolean takes(int property) {
      return false;
    }
  }

  /** A constructor, each of whose parameters takes a property. */
  final class ByConstructor implements Factory {
    private final Constructor<?> constructor;

    /** For each parameter, the index of its property. */
    private final int[] arguments;

    /** Kotlin's twin of the constructor, which also takes a bit for each argument left out. */
    private final @Nullable Constructor<?> withDefaults;

    /** By the index of a property. */
    private final Map<Integer, Defaults.Source> defaults;

    ByConstructor(
        Constructor<?> constructor, int[] arguments, Map<Integer, Defaults.Source> defaults) {
      this.defaults = defaults;
      this.constructor = Access.open(constructor);
      this.arguments = arguments;
      withDefaults =
          Arrays.stream(constructor.getDeclaringClass().getDeclaredConstructors())
              .filter(this::takesDefaults)
              .findFirst()
              .map(Access::open)
              .orElse(null);
    }

    private boolean takesDefaults(Constructor<?> other) {
      int count = arguments.length;
      int masks = (count + Integer.SIZE - 1) / Integer.SIZE;
      Class<?>[] types = other.getParameterTypes();
      return other.isSynthetic()
          && types.length == count + masks + 1
          && Arrays.equals(Arrays.copyOf(types, count), constructor.getParameterTypes())
          && Arrays.stream(types, count, count + masks).allMatch(mask -> mask == int.class)
          && types[count + masks].getSimpleName().equals("DefaultConstructorMarker");
    }

    @Override
    public Object make(@Nullable Object[] values, BitSet absent) throws Throwable {
      Constructor<?> chosen = withDefaults == null ? constructor : withDefaults;
      @Nullable Object[] given = new Object[chosen.getParameterCount()];
      for (int i = arguments.length; i < given.length - 1; i++) {
        given[i] = maskOf(absent, (i - arguments.length) * Integer.SIZE);
      }
      try {
        for (int i = 0; i < arguments.length; i++) {
          Object own = absent.get(arguments[i]) ? defaultOf(arguments[i]) : null;
          given[i] = own != null ? own : values[arguments[i]];
        }
        return chosen.newInstance(given);
      } catch (InvocationTargetException e) {
        throw e.getTargetException();
      }
    }

    @Override
    public boolean takes(int property) {
      return Ints.contains(arguments, property);
    }

    private @Nullable Object defaultOf(int property) throws ReflectiveOperationException {
      Defaults.Source source = withDefaults == null ? defaults.get(property) : null;
      return source == null ? null : source.get();
    }

    private int maskOf(BitSet absent, int from) {
      int mask = 0;
      for (int i = from; i < Math.min(arguments.length, from + Integer.SIZE); i++) {
        mask |= absent.get(arguments[i]) ? 1 << (i - from) : 0;
      }
      return mask;
    }

    @Override
    public MethodHandle handle(MethodType creating) throws IllegalAccessException {
      MethodHandle create = MethodHandles.lookup().unreflectConstructor(constructor).asFixedArity();
      MethodHandle erased = create.asType(create.type().erase());
      return MethodHandles.permuteArguments(erased, creating, arguments);
    }

    @Override
    public long footprint() {
      return Footprints.shallow(constructor.getDeclaringClass());
    }
  }
}
