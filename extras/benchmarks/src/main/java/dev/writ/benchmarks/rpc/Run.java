package dev.writ.benchmarks.rpc;

import static java.lang.Double.NaN;

import java.util.List;

/** What one peer did in one window of time. Latencies are in seconds; NaN stands for no figure. */
record Run(
    double rate,
    double p50,
    double p99,
    double clientCores,
    double serverCores,
    double clientBytesPerSecond,
    double serverBytesPerSecond) {

  static Run of(Sample client, Sample server) {
    return new Run(
        client.callsPerSecond(),
        seconds(client.p50Nanos()),
        seconds(client.p99Nanos()),
        client.cores(),
        server.cores(),
        client.bytesPerSecond(),
        server.bytesPerSecond());
  }

  static Run ofOneDuration(long nanos) {
    return new Run(NaN, seconds(nanos), NaN, NaN, NaN, NaN, NaN);
  }

  static Run parse(List<String> fields) {
    double[] f = fields.stream().mapToDouble(Double::parseDouble).toArray();
    return new Run(f[0], f[1], f[2], f[3], f[4], f[5], f[6]);
  }

  List<Double> fields() {
    return List.of(
        rate, p50, p99, clientCores, serverCores, clientBytesPerSecond, serverBytesPerSecond);
  }

  private static double seconds(long nanos) {
    return nanos == 0 ? NaN : nanos / 1e9;
  }
}
