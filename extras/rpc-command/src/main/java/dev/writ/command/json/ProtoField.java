package dev.writ.command.json;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import dev.writ.internal.codec.classes.Access;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A protobuf {@code FieldDescriptor}. It is reached by reflection, because protobuf is the user's:
 * any version from 2.5, or Hadoop's copy under another package.
 */
record ProtoField(Object descriptor) {
  /** The fields of a message or of its builder. */
  static List<ProtoField> allOf(Object message) throws ReflectiveOperationException {
    return ((List<?>) call(call(message, "getDescriptorForType"), "getFields"))
        .stream().map(ProtoField::new).toList();
  }

  String name() throws ReflectiveOperationException {
    return (String) call(descriptor, "getName");
  }

  /** As in a {@code .proto} file, but in capitals. */
  String type() throws ReflectiveOperationException {
    return call(descriptor, "getType").toString();
  }

  boolean isRepeated() throws ReflectiveOperationException {
    return (Boolean) call(descriptor, "isRepeated");
  }

  boolean isMap() throws ReflectiveOperationException {
    try {
      return (Boolean) call(descriptor, "isMapField");
    } catch (NoSuchMethodException olderThanMaps) {
      return false;
    }
  }

  /** Calls a public method that returns something. */
  static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    return requireNonNull(callOrNull(target, name, arguments));
  }

  static @Nullable Object callOrNull(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name) && takes(method.getParameterTypes(), arguments)) {
        return Access.open(method).invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(target.getClass().getName() + "." + name);
  }

  private static boolean takes(Class<?>[] parameters, Object[] arguments) {
    return parameters.length == arguments.length
        && IntStream.range(0, arguments.length)
            .allMatch(i -> Primitives.wrap(parameters[i]).isInstance(arguments[i]));
  }
}
