package dev.writ.internal.codec.value;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Declared types have no encoding. It lists them all, each with the cause and the remedy. */
public final class UnsendableException extends Exception {
  private static final long serialVersionUID = 1;

  /**
   * One type that has no encoding.
   *
   * @param position which of a tuple's types it is in, counted from 0
   * @param path the fields that lead to it, such as {@code Order.lines}, from the outside in
   */
  public record Offender(int position, List<String> path, String reason) {
    /** Equal for all the ways by which one field is reached. Empty if this is in no field. */
    public String field() {
      return path.isEmpty() ? "" : path.get(path.size() - 1) + ": " + reason;
    }

    Offender at(int inTuple) {
      return new Offender(inTuple, path, reason);
    }

    Offender inside(String field) {
      List<String> longer = new ArrayList<>(List.of(field));
      longer.addAll(path);
      return new Offender(position, longer, reason);
    }

    @Override
    public String toString() {
      return path.stream().map(field -> "in " + field + ", ").collect(joining()) + reason;
    }
  }

  /** Binds a part of a type. */
  interface Part {
    void bind() throws UnsendableException;
  }

  /** Gathers the offenders of several parts, so that the first does not hide the others. */
  static final class Gatherer {
    private final List<Offender> found = new ArrayList<>();

    void attempt(Part part, UnaryOperator<Offender> locate) {
      try {
        part.bind();
      } catch (UnsendableException e) {
        e.offenders.stream().map(locate).forEach(found::add);
      }
    }

    void throwIfAny() throws UnsendableException {
      if (!found.isEmpty()) {
        throw new UnsendableException(found);
      }
    }
  }

  private final transient List<Offender> offenders;

  UnsendableException(String reason) {
    this(List.of(new Offender(0, List.of(), reason)));
  }

  private UnsendableException(List<Offender> offenders) {
    super(offenders.stream().map(Offender::toString).collect(joining("\n")));
    this.offenders = List.copyOf(offenders);
  }

  public List<Offender> offenders() {
    return offenders;
  }
}
