package dev.writ.benchmarks.rpc.load;

import java.util.List;
import java.util.Objects;

/** An endless walk through a payload's samples. It belongs to one caller. */
public final class Samples {
  private final List<Object> values;
  private int position;

  /** Walks that start at different positions send different values at any one time. */
  public Samples(List<Object> values, int position) {
    this.values = values;
    this.position = position % values.size();
  }

  public Object next() {
    Object value = values.get(position);
    position = position + 1 == values.size() ? 0 : position + 1;
    return value;
  }

  static void check(Object expected, Object reply) {
    if (!Objects.deepEquals(expected, reply)) {
      throw new IllegalStateException("Expected %.200s but got %.200s".formatted(expected, reply));
    }
  }
}
