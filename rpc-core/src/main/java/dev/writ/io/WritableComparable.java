package dev.writ.io;

/** A Writable with an order, as keys need. Its hash code should be the same in every JVM. */
@SuppressWarnings("ComparableType") // Implementations supply themselves as T.
public interface WritableComparable<T> extends Writable, Comparable<T> {}
