package dev.writ.benchmarks.rpc.load;

import java.util.List;

/** A record of ten mixed fields. */
public record Order(
    long id,
    String customer,
    String item,
    int quantity,
    double price,
    float weight,
    boolean paid,
    long placedMillis,
    Priority priority,
    int warehouse) {

  /** How soon the order is wanted. */
  public enum Priority {
    LOW,
    NORMAL,
    URGENT;

    public static final List<Priority> ALL = List.of(values());
  }
}
