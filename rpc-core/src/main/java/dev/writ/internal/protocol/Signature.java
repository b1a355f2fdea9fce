package dev.writ.internal.protocol;

import static java.util.stream.Collectors.joining;

import com.google.common.reflect.TypeToken;
import dev.writ.internal.codec.classes.WireNames;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;

/**
 * The types of a method as one protocol sees them, with those of generic parents filled in.
 *
 * @param streamsBytes whether an {@link InputStream} is a stream of {@code byte[]}, as it is unless
 *     it has a codec
 */
public record Signature(
    Method method,
    List<Type> parameters,
    Type returned,
    List<Class<?>> thrown,
    boolean streamsBytes) {
  /** How a method hands over its result. */
  public enum Style {
    BLOCKING,
    FUTURE,
    STREAM
  }

  static Signature of(Class<?> protocol, Method method, boolean streamsBytes) {
    List<Type> parameters = new ArrayList<>();
    for (Type parameter : method.getGenericParameterTypes()) {
      parameters.add(resolve(protocol, method, parameter));
    }
    List<Class<?>> thrown = new ArrayList<>();
    for (Type exception : method.getGenericExceptionTypes()) {
      thrown.add(erase(resolve(protocol, method, exception)));
    }
    Type returned = resolve(protocol, method, method.getGenericReturnType());
    return new Signature(
        method, List.copyOf(parameters), returned, List.copyOf(thrown), streamsBytes);
  }

  /** One method that several parents declare: the most specific, throwing what they all allow. */
  static Signature merge(List<Signature> declarations) {
    Signature best = declarations.stream().reduce((a, b) -> b.refines(a) ? b : a).orElseThrow();
    List<Class<?>> thrown =
        declarations.stream()
            .flatMap(declaration -> declaration.thrown.stream())
            .distinct()
            .filter(
                type -> declarations.stream().allMatch(declaration -> declaration.mayThrow(type)))
            .toList();
    return new Signature(best.method, best.parameters, best.returned, thrown, best.streamsBytes);
  }

  private boolean mayThrow(Class<?> type) {
    return RuntimeException.class.isAssignableFrom(type)
        || Error.class.isAssignableFrom(type)
        || thrown.stream().anyMatch(declared -> declared.isAssignableFrom(type));
  }

  private static Type resolve(Class<?> protocol, Method method, Type type) {
    boolean hasGenericParent = method.getDeclaringClass().getTypeParameters().length > 0;
    return hasGenericParent ? TypeToken.of(protocol).resolveType(type).getType() : type;
  }

  public static Class<?> erase(Type type) {
    if (type instanceof ParameterizedType parameterized) {
      return (Class<?>) parameterized.getRawType();
    }
    return type instanceof Class<?> plain ? plain : TypeToken.of(type).getRawType();
  }

  boolean isStream(Type type) {
    return erase(type) == Flow.Publisher.class || isInputStream(type);
  }

  boolean isInputStream(Type type) {
    return streamsBytes && type == InputStream.class;
  }

  /** The type of each item of a stream. */
  public Type item(Type stream) {
    return isInputStream(stream) ? byte[].class : content(stream);
  }

  /** What a future or a publisher holds. */
  private static Type content(Type holder) {
    Type content =
        holder instanceof ParameterizedType typed
            ? typed.getActualTypeArguments()[0]
            : Object.class;
    return content instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : content;
  }

  /** Whether the result is an {@link InputStream}, or a future of one. */
  boolean returnsInputStream() {
    return isInputStream(declaredStyle() == Style.FUTURE ? content(returned) : returned);
  }

  /** How the result travels. */
  public Style style() {
    return returnsInputStream() ? Style.STREAM : declaredStyle();
  }

  /** How the caller gets the result, which for an {@link InputStream} is not how it travels. */
  public Style declaredStyle() {
    Class<?> type = erase(returned);
    if (type == CompletableFuture.class || type == CompletionStage.class) {
      return Style.FUTURE;
    }
    return type == Flow.Publisher.class ? Style.STREAM : Style.BLOCKING;
  }

  /** The type of the result, or of each item of it; {@code void} if there is none. */
  public Type result() {
    if (returnsInputStream()) {
      return byte[].class;
    }
    Type result = style() == Style.BLOCKING ? returned : content(returned);
    return result == Void.class && style() != Style.STREAM ? void.class : result;
  }

  /** The parameters' classes as peers name them, such as {@code int, java.lang.String}. */
  public String parameterNames() {
    return parameters.stream().map(type -> WireNames.of(erase(type))).collect(joining(", "));
  }

  boolean overloads(Signature other) {
    return !method.equals(other.method)
        && method.getName().equals(other.method.getName())
        && parameters.size() == other.parameters.size();
  }

  /** Equal for two declarations of what is one method in the protocol. */
  List<Object> identity() {
    List<Object> identity = new ArrayList<>(List.of(method.getName()));
    parameters.forEach(parameter -> identity.add(erase(parameter)));
    return identity;
  }

  /** Whether this declaration overrides, or promises more than, another of the same method. */
  private boolean refines(Signature other) {
    Class<?> ours = erase(returned);
    Class<?> theirs = erase(other.returned);
    return ours == theirs
        ? other.method.getDeclaringClass().isAssignableFrom(method.getDeclaringClass())
        : theirs.isAssignableFrom(ours);
  }

  /** Every type whose values travel in a call or its reply. */
  public List<Type> sentTypes() {
    List<Type> types = new ArrayList<>();
    parameters.forEach(type -> types.add(isStream(type) ? item(type) : type));
    if (result() != void.class) {
      types.add(result());
    }
    return types;
  }
}
