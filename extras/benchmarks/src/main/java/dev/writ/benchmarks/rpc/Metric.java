package dev.writ.benchmarks.rpc;

import java.util.Locale;

/** A figure that is worked out from a run, and how it is shown. */
enum Metric {
  RATE("Calls/s"),
  P50("p50"),
  P99("p99"),
  CPU_PER_CALL("CPU per call"),
  CPU_SHARE("Share of a core"),
  CLIENT_CPU("Client CPU"),
  SERVER_CPU("Server CPU"),
  CLIENT_ALLOCATION("Client allocation"),
  SERVER_ALLOCATION("Server allocation");

  private final String title;

  Metric(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  boolean higherIsBetter() {
    return this == RATE;
  }

  /** Not finite where the run does not have this figure. Times are in seconds. */
  double of(Run run) {
    return switch (this) {
      case RATE -> run.rate();
      case P50 -> run.p50();
      case P99 -> run.p99();
      case CPU_PER_CALL -> CPU_SHARE.of(run) / run.rate();
      case CPU_SHARE -> run.clientCores() + run.serverCores();
      case CLIENT_CPU -> run.clientCores() / run.rate();
      case SERVER_CPU -> run.serverCores() / run.rate();
      case CLIENT_ALLOCATION -> run.clientBytesPerSecond() / run.rate();
      case SERVER_ALLOCATION -> run.serverBytesPerSecond() / run.rate();
    };
  }

  String format(double value) {
    if (!Double.isFinite(value)) {
      return "";
    }
    return switch (this) {
      case RATE -> scaled(value, 1000, "/s", "k/s", "M/s");
      case CPU_SHARE -> String.format(Locale.ROOT, "%.1f%%", 100 * value);
      case CLIENT_ALLOCATION, SERVER_ALLOCATION -> scaled(value, 1024, " B", " KiB", " MiB");
      case P50, P99, CPU_PER_CALL, CLIENT_CPU, SERVER_CPU ->
          scaled(value * 1e9, 1000, " ns", " µs", " ms", " s");
    };
  }

  private static String scaled(double value, int step, String... units) {
    int unit = 0;
    for (; value >= step && unit + 1 < units.length; unit++) {
      value /= step;
    }
    int decimals = value >= 100 || unit == 0 ? 0 : value >= 10 ? 1 : 2;
    return String.format(Locale.ROOT, "%." + decimals + "f%s", value, units[unit]);
  }
}
