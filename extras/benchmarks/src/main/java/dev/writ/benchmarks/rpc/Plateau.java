package dev.writ.benchmarks.rpc;

import java.util.ArrayList;
import java.util.List;

/** Tells when a warm-up is over: the rate has stopped rising and the compilers are quiet. */
final class Plateau {
  private static final int SLICES = 3;
  private static final double LARGEST_RISE = 1.05;

  private final List<Double> rates = new ArrayList<>();
  private int quietSlices;

  void add(double rate, boolean compiling) {
    rates.add(rate);
    quietSlices = compiling ? 0 : quietSlices + 1;
  }

  boolean reached() {
    int count = rates.size();
    return count >= 2 * SLICES
        && quietSlices >= SLICES
        && sumUpTo(count) <= LARGEST_RISE * sumUpTo(count - SLICES);
  }

  private double sumUpTo(int end) {
    return rates.subList(end - SLICES, end).stream().mapToDouble(rate -> rate).sum();
  }
}
