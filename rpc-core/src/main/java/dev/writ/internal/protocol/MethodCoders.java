package dev.writ.internal.protocol;

import dev.writ.internal.codec.value.Tuple;
import dev.writ.internal.codec.value.UnsendableException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A method's values in Writ's own encoding, which the native wire sends and a schema describes.
 *
 * @param arguments the parameters other than a stream
 * @param streamItem one item of the stream parameter; empty if there is none
 * @param result the result, or one item of it; empty for {@code void}
 */
public record MethodCoders(Tuple arguments, Tuple streamItem, Tuple result) {
  /** Throws the method's declaration error if any of its types cannot be sent. */
  public static MethodCoders of(RemoteMethod method) {
    Mistakes mistakes = new Mistakes(method.toString());
    MethodCoders coders = bind(method, mistakes);
    if (coders == null) {
      throw mistakes.refusal();
    }
    return coders;
  }

  /** Throws one declaration error that lists all the protocol's types that cannot be sent. */
  public static void checkSendable(ProtocolModel protocol) {
    Mistakes mistakes = new Mistakes(protocol.type().getSimpleName());
    protocol.methods().forEach(method -> bind(method, mistakes));
    if (!mistakes.isEmpty()) {
      throw mistakes.refusal();
    }
  }

  /** Null if it has found mistakes. */
  static @Nullable MethodCoders bind(RemoteMethod method, Mistakes mistakes) {
    int stream = method.takesStream() ? method.streamParameter() : method.arity();
    List<Type> values = new ArrayList<>(method.signature().parameters());
    List<Type> items =
        method.takesStream() ? List.of(method.signature().item(values.remove(stream))) : List.of();
    List<Type> results = method.isVoid() ? List.of() : List.of(method.signature().result());
    Tuple arguments =
        tuple(method, values, i -> RemoteMethod.parameter(i < stream ? i : i + 1), mistakes);
    Tuple item = tuple(method, items, i -> RemoteMethod.parameter(stream), mistakes);
    Tuple result = tuple(method, results, i -> ", result", mistakes);
    return arguments == null || item == null || result == null
        ? null
        : new MethodCoders(arguments, item, result);
  }

  private static @Nullable Tuple tuple(
      RemoteMethod method, List<Type> members, IntFunction<String> place, Mistakes mistakes) {
    try {
      return method.types.tuple(members);
    } catch (UnsendableException e) {
      e.offenders().forEach(each -> mistakes.add(method + place.apply(each.position()), each));
      return null;
    }
  }
}
