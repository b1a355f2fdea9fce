package dev.writ.benchmarks.rpc.load;

/** The small call. */
public record Small(String text, long number) {}
