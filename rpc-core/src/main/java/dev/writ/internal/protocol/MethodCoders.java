package dev.writ.internal.protocol;

import dev.writ.internal.codec.value.Tuple;
import dev.writ.internal.codec.value.UnsendableException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A method's values in Writ's own encoding, which the native wire sends and a schema describes.
 *
 * @param arguments the parameters other than a stream
 * @param streamItem one item of the stream parameter; empty if there is none
 * @param result the result, or one item of it; empty for {@code void}
 */
public record MethodCoders(Tuple arguments, Tuple streamItem, Tuple result) {
  /** Throws unless the native wire can carry all of a protocol, as it must on any wire. */
  public static void checkSendable(ProtocolModel protocol) {
    protocol.methods().forEach(MethodCoders::of);
  }

  /** Throws the method's declaration error if one of its types cannot be sent. */
  public static MethodCoders of(RemoteMethod method) {
    int stream = method.takesStream() ? method.streamParameter() : method.arity();
    List<Type> values = new ArrayList<>(method.signature().parameters());
    List<Type> items =
        method.takesStream() ? List.of(Signature.content(values.remove(stream))) : List.of();
    List<Type> results = method.isVoid() ? List.of() : List.of(method.signature().result());
    return new MethodCoders(
        tuple(method, values, i -> RemoteMethod.parameter(i < stream ? i : i + 1)),
        tuple(method, items, i -> RemoteMethod.parameter(stream)),
        tuple(method, results, i -> ", result"));
  }

  private static Tuple tuple(RemoteMethod method, List<Type> members, IntFunction<String> place) {
    try {
      return method.types.tuple(members);
    } catch (UnsendableException e) {
      throw method.mistake(place.apply(e.position()), String.valueOf(e.getMessage()));
    }
  }
}
