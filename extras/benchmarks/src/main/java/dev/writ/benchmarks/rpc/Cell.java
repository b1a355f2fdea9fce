package dev.writ.benchmarks.rpc;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Load;
import dev.writ.benchmarks.rpc.load.Payload;
import java.util.Set;

/** One row of the matrix. {@link Cells} has them all. */
record Cell(
    String name,
    String title,
    Payload payload,
    Load load,
    Condition condition,
    Metric headline,
    Set<Feature> needs) {

  static Cell cell(String name, String title, Payload payload, Load load) {
    return new Cell(name, title, payload, load, Condition.PLAIN, Metric.RATE, Set.of());
  }

  /** Whether it asks what little or no load costs. */
  boolean isQuiet() {
    return headline == Metric.CPU_PER_CALL || headline == Metric.CPU_SHARE;
  }

  Cell under(Condition other) {
    return new Cell(name, title, payload, load, other, headline, needs);
  }

  Cell judgedBy(Metric other) {
    return new Cell(name, title, payload, load, condition, other, needs);
  }

  Cell needing(Feature feature) {
    return new Cell(name, title, payload, load, condition, headline, Set.of(feature));
  }
}
