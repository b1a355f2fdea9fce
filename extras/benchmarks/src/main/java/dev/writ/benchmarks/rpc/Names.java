package dev.writ.benchmarks.rpc;

import java.util.List;
import java.util.function.Function;

/** Looks up what the command line names. */
final class Names {
  private Names() {}

  static <T> T find(String name, List<T> all, Function<T, String> nameOf) {
    for (T candidate : all) {
      if (nameOf.apply(candidate).equals(name)) {
        return candidate;
      }
    }
    throw new IllegalArgumentException(
        name + " is not one of " + all.stream().map(nameOf).toList());
  }
}
