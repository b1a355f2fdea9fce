package dev.writ.command.remote;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.writ.command.json.FromJson;
import dev.writ.internal.base.Printable;
import dev.writ.internal.protocol.MethodCoders;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.schema.Operation;
import dev.writ.internal.schema.Schema;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The methods of one protocol, among which a name and JSON arguments choose. */
final class Overloads {
  /**
   * A method that can be called, with its arguments other than a stream.
   *
   * @param source the argument that stands for its {@code InputStream}, if one does
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Choice(
      Class<?> protocol,
      RemoteMethod method,
      @Nullable Object[] arguments,
      @Nullable Argument source) {}

  /**
   * A method that the user may mean. Its interface is loaded only on demand, because a method that
   * is not called may need classes that are missing.
   */
  private record Candidate(Operation operation, Supplier<ProtocolModel> protocol, int index) {
    /** Where the arguments name the source of its {@code InputStream}, or -1. */
    int sourceAmong(List<Argument> given) {
      int position = operation.streamParameter();
      boolean named =
          position >= 0
              && operation.parameters().get(position).isInputStream()
              && given.size() == operation.parameters().size()
              && given.get(position).namesSource();
      return named ? position : -1;
    }

    boolean takes(List<Argument> given) {
      return sourceAmong(given) >= 0
          || operation.parameters().stream().filter(p -> !p.isStream()).count() == given.size();
    }
  }

  private final List<Candidate> all = new ArrayList<>();

  private Overloads() {}

  static Overloads of(Class<?> own, UserClasses classes) {
    Overloads overloads = new Overloads();
    ProtocolModel real = classes.modelOf(own, Set.of());
    ProtocolModel described = classes.modelOf(own, classes.withoutCodec(own, List.of()));
    for (RemoteMethod method : real.methods()) {
      Operation operation = Operation.of(requireNonNull(described.find(method.method())));
      overloads.all.add(new Candidate(operation, () -> real, overloads.all.size()));
    }
    return overloads;
  }

  static Overloads of(Schema schema, UserClasses classes) {
    Overloads overloads = new Overloads();
    for (Operation operation : schema.operations()) {
      overloads.all.add(
          new Candidate(
              operation,
              () -> classes.modelOf(StandIns.interfaceFor(schema, operation, classes), Set.of()),
              0));
    }
    return overloads;
  }

  /** Never guesses: the arguments must fit exactly one method. */
  Choice choose(MethodName name, List<Argument> given, FromJson values) throws IOException {
    List<Candidate> candidates = candidates(name, given);
    for (int i = 0; i < given.size(); i++) {
      int position = i;
      if (candidates.stream().noneMatch(candidate -> candidate.sourceAmong(given) == position)) {
        given
            .get(i)
            .parse(); // What is not JSON is the user's mistake, whichever overload is meant.
      }
    }
    List<Choice> fitting = new ArrayList<>();
    for (Candidate candidate : candidates) {
      ProtocolModel protocol;
      try {
        protocol = candidate.protocol.get();
        MethodCoders.of(protocol.methods().get(candidate.index));
      } catch (IllegalArgumentException needsClasses) {
        throw candidates.size() == 1
            ? needsClasses
            : ambiguous(name, "the arguments may fit several", candidates);
      }
      RemoteMethod method = protocol.methods().get(candidate.index);
      List<Argument> rest = new ArrayList<>(given);
      int position = candidate.sourceAmong(given);
      Argument source = position < 0 ? null : rest.remove(position);
      try {
        fitting.add(
            new Choice(
                protocol.type(),
                method,
                arguments(method, rest, values, candidates.size() == 1),
                source));
      } catch (IllegalArgumentException unfit) {
        if (candidates.size() == 1) {
          throw unfit;
        }
      }
    }
    if (fitting.size() != 1) {
      throw ambiguous(
          name,
          fitting.isEmpty() ? "the arguments fit none" : "the arguments fit several",
          candidates);
    }
    return fitting.get(0);
  }

  private List<Candidate> candidates(MethodName name, List<Argument> given) throws IOException {
    List<Candidate> named =
        all.stream().filter(candidate -> name.fits(candidate.operation)).toList();
    if (named.isEmpty()) {
      List<Candidate> near =
          all.stream()
              .filter(candidate -> candidate.operation.name().equals(name.method()))
              .toList();
      throw new IOException(
          "there is no method " + name + ". There are " + list(near.isEmpty() ? all : near) + ".");
    }
    List<Candidate> sized = named.stream().filter(candidate -> candidate.takes(given)).toList();
    if (sized.isEmpty()) {
      throw new IllegalArgumentException(
          "%s cannot be called with %d argument%s."
                  .formatted(list(named), given.size(), given.size() == 1 ? "" : "s")
              + adviceOnStreams(named));
    }
    return sized;
  }

  private static String adviceOnStreams(List<Candidate> candidates) {
    return candidates.stream()
        .flatMap(candidate -> candidate.operation.parameters().stream())
        .filter(Operation.Value::isStream)
        .findFirst()
        .map(
            stream ->
                stream.isInputStream()
                    ? " Give an InputStream as @FILE, or leave it out for standard input."
                    : " A stream's items come from standard input.")
        .orElse("");
  }

  private static @Nullable Object[] arguments(
      RemoteMethod method, List<Argument> given, FromJson values, boolean onlyCandidate)
      throws IOException {
    List<Type> types = new ArrayList<>(method.signature().parameters());
    if (method.takesStream()) {
      types.remove(method.streamParameter());
    }
    @Nullable Object[] arguments = new Object[types.size()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] =
          onlyCandidate
              ? given.get(i).asOrAsText(types.get(i), values)
              : given.get(i).as(types.get(i), values);
    }
    return arguments;
  }

  private static IllegalArgumentException ambiguous(
      MethodName name, String problem, List<Candidate> candidates) {
    return new IllegalArgumentException(
        "%s of %s. Name one with its types, as in '%s.%s'."
            .formatted(problem, list(candidates), name.protocol(), candidates.get(0).operation));
  }

  private static String list(List<Candidate> candidates) {
    return Printable.of(
        candidates.stream()
            .map(candidate -> candidate.operation.toString())
            .sorted()
            .collect(joining(", ")));
  }
}
