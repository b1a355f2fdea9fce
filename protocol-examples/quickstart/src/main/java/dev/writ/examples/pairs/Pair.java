package dev.writ.examples.pairs;

/**
 * All of {@link TextPair} in one line: {@code Codec.of(Pair.class)} has its bytes and its order.
 */
public record Pair(String first, String second) {}
