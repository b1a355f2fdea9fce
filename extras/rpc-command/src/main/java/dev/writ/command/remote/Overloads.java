package dev.writ.command.remote;

import static java.util.stream.Collectors.joining;

import dev.writ.command.json.FromJson;
import dev.writ.internal.base.Printable;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.schema.Operation;
import dev.writ.internal.schema.Schema;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The methods of one protocol, among which a name and JSON arguments choose. */
final class Overloads {
  /** A method that can be called, with its arguments other than a stream. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Choice(Class<?> protocol, RemoteMethod method, @Nullable Object[] arguments) {}

  /**
   * A method that the user may mean. Its interface is loaded only on demand, because a method that
   * is not called may need classes that are missing.
   */
  private record Candidate(Operation operation, Supplier<ProtocolModel> protocol, int index) {}

  private final List<Candidate> all = new ArrayList<>();

  private Overloads() {}

  static Overloads of(ProtocolModel protocol) {
    Overloads overloads = new Overloads();
    for (RemoteMethod method : protocol.methods()) {
      overloads.all.add(new Candidate(Operation.of(method), () -> protocol, overloads.all.size()));
    }
    return overloads;
  }

  static Overloads of(Schema schema, UserClasses classes) {
    Overloads overloads = new Overloads();
    for (Operation operation : schema.operations()) {
      overloads.all.add(
          new Candidate(
              operation,
              () -> classes.modelOf(StandIns.interfaceFor(schema, operation, classes)),
              0));
    }
    return overloads;
  }

  /** Never guesses: the arguments must fit exactly one method. */
  Choice choose(MethodName name, List<Argument> given, FromJson values) throws IOException {
    List<Candidate> candidates = candidates(name, given.size());
    List<Choice> fitting = new ArrayList<>();
    for (Candidate candidate : candidates) {
      ProtocolModel protocol;
      try {
        protocol = candidate.protocol.get();
      } catch (IllegalArgumentException needsClasses) {
        throw candidates.size() == 1
            ? needsClasses
            : ambiguous(name, "the arguments may fit several", candidates);
      }
      RemoteMethod method = protocol.methods().get(candidate.index);
      try {
        fitting.add(
            new Choice(
                protocol.type(), method, arguments(method, given, values, candidates.size() == 1)));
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

  private List<Candidate> candidates(MethodName name, int count) throws IOException {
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
    List<Candidate> sized =
        named.stream()
            .filter(
                candidate ->
                    candidate.operation.parameters().stream().filter(p -> !p.isStream()).count()
                        == count)
            .toList();
    if (sized.isEmpty()) {
      boolean streams =
          named.stream().anyMatch(candidate -> candidate.operation.streamParameter() >= 0);
      throw new IllegalArgumentException(
          "%s cannot be called with %d argument%s."
                  .formatted(list(named), count, count == 1 ? "" : "s")
              + (streams ? " A stream's items come from standard input." : ""));
    }
    return sized;
  }

  private static @Nullable Object[] arguments(
      RemoteMethod method, List<Argument> given, FromJson values, boolean onlyCandidate) {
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
