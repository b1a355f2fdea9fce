package dev.writ.benchmarks.rpc;

import java.util.Arrays;

/** What one JVM has done since its last sample. A server's has no calls. */
record Sample(
    long nanos,
    long cpuNanos,
    long compilerNanos,
    long allocatedBytes,
    long calls,
    long p50Nanos,
    long p99Nanos) {

  static Sample parse(String line) {
    long[] f = Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
    return new Sample(f[0], f[1], f[2], f[3], f[4], f[5], f[6]);
  }

  String line() {
    return "%s %s %s %s %s %s %s"
        .formatted(nanos, cpuNanos, compilerNanos, allocatedBytes, calls, p50Nanos, p99Nanos);
  }

  double callsPerSecond() {
    return 1e9 * calls / nanos;
  }

  double bytesPerSecond() {
    return 1e9 * allocatedBytes / nanos;
  }

  double cores() {
    return (double) cpuNanos / nanos;
  }

  boolean compiling() {
    return compilerNanos > nanos / 5;
  }
}
