package dev.writ.internal.protocol;

import static java.util.stream.Collectors.joining;

import dev.writ.internal.codec.value.UnsendableException.Offender;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** All that is wrong with one interface, gathered for one refusal. Owned by one thread. */
final class Mistakes {
  private final String owner;
  private final List<String> lines = new ArrayList<>();
  private final Set<String> fields = new HashSet<>();

  Mistakes(String owner) {
    this.owner = owner;
  }

  void add(String line) {
    lines.add(line);
  }

  /** A field is listed once, however many methods reach it, since it is mended once. */
  void add(String place, Offender offender) {
    if (offender.field().isEmpty() || fields.add(offender.field())) {
      add(place + ": " + offender);
    }
  }

  boolean isEmpty() {
    return lines.isEmpty();
  }

  IllegalArgumentException refusal() {
    String head = owner + " has " + lines.size() + " problems:\n  ";
    return new IllegalArgumentException(
        lines.size() == 1 ? lines.get(0) : lines.stream().collect(joining("\n  ", head, "")));
  }
}
