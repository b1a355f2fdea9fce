package dev.writ.internal.schema;

import static java.util.stream.Collectors.joining;

import dev.writ.internal.codec.value.Kind;
import dev.writ.internal.codec.value.WireType;
import dev.writ.internal.protocol.MethodCoders;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.protocol.RemoteMethod.Resend;
import dev.writ.internal.protocol.Signature;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One method of a {@link Schema}. Whether it blocks or returns a future is nothing to a peer.
 *
 * @param result null for {@code void}
 */
public record Operation(
    String name,
    List<Value> parameters,
    @Nullable Value result,
    Resend resend,
    List<String> thrown) {
  /**
   * A parameter or a result.
   *
   * @param type that of each item, if it is a stream
   * @param isInputStream whether the stream is declared so; to a peer it is any stream of arrays
   * @param name empty unless it is a parameter and the compiler kept its name
   */
  public record Value(WireType type, boolean isStream, boolean isInputStream, String name) {
    static Value inputStream(String name) {
      return new Value(WireType.of(Kind.ARRAY, WireType.of(Kind.BYTE)), true, true, name);
    }
  }

  public static Operation of(RemoteMethod method) {
    MethodCoders coders = MethodCoders.of(method);
    List<WireType> types = new ArrayList<>(coders.arguments().types());
    if (method.takesStream()) {
      types.add(method.streamParameter(), coders.streamItem().types().get(0));
    }
    List<Value> parameters = new ArrayList<>();
    for (Parameter declared : method.method().getParameters()) {
      int position = parameters.size();
      String name = declared.isNamePresent() ? declared.getName() : "";
      boolean isStream = position == method.streamParameter();
      parameters.add(
          new Value(types.get(position), isStream, isStream && method.takesInputStream(), name));
    }
    boolean streams = method.style() == Signature.Style.STREAM;
    return new Operation(
        method.method().getName(),
        parameters,
        method.isVoid()
            ? null
            : new Value(coders.result().types().get(0), streams, method.returnsInputStream(), ""),
        method.resend(),
        method.signature().thrown().stream().map(Class::getName).toList());
  }

  public boolean returnsStream() {
    return result != null && result.isStream;
  }

  /** The position of the parameter that is a stream, or -1. */
  public int streamParameter() {
    return parameters.stream().map(Value::isStream).toList().indexOf(true);
  }

  /** Such as {@code put(String, List<Visit>)}. */
  @Override
  public String toString() {
    return parameters.stream()
        .map(parameter -> TypeNames.spell(parameter, TypeNames::label))
        .collect(joining(", ", name + "(", ")"));
  }
}
