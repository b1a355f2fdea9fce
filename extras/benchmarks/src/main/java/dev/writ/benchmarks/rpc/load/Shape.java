package dev.writ.benchmarks.rpc.load;

/** The Java type of a payload. Each framework has one echo method per shape. */
public enum Shape {
  /** A {@link Small}. */
  SMALL,
  /** An {@link Order}. */
  ORDER,
  /** A {@code List<Order>}. */
  ORDERS,
  /** A {@link Purchase}. */
  PURCHASE,
  /** A {@code byte[]}. */
  BYTES,
  /** A {@code List<String>}. */
  STRINGS,
  /** A {@code Map<String, Map<String, Long>>}. */
  MAPS,
  /** A {@code long[]}. */
  LONGS
}
