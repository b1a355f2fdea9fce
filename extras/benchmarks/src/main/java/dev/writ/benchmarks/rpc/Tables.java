package dev.writ.benchmarks.rpc;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The results as Markdown. */
final class Tables {
  private static final List<Metric> DETAILS =
      List.of(
          Metric.RATE,
          Metric.P50,
          Metric.P99,
          Metric.CPU_PER_CALL,
          Metric.CLIENT_CPU,
          Metric.SERVER_CPU,
          Metric.CLIENT_ALLOCATION,
          Metric.SERVER_ALLOCATION);

  private Tables() {}

  static String of(Results results) {
    StringBuilder text = new StringBuilder();
    for (String setup : results.setups()) {
      Map<Cell, List<Result>> cells = results.byCell(setup);
      text.append("## ").append(setup).append("\n\n").append(summary(cells));
      text.append("\nIn brackets: how many times better than the best rival")
          .append(", with † if another command measured that rival.")
          .append(" A bound is no rival, and its brackets set Writ against it.\n\n");
      text.append(details(cells)).append('\n');
    }
    return text.toString();
  }

  private static String summary(Map<Cell, List<Result>> cells) {
    List<Peer> measured = cells.values().stream().flatMap(List::stream).map(Result::peer).toList();
    List<Peer> peers = Peers.ALL.stream().filter(measured::contains).toList();
    List<String> header = new ArrayList<>(List.of("Cell", "Figure"));
    peers.forEach(peer -> header.add(peer.title()));
    StringBuilder table = start(header);
    cells.forEach(
        (cell, results) -> {
          for (Metric metric : cell.figures()) {
            List<String> row = new ArrayList<>(List.of(cell.title(), metric.title()));
            for (Peer peer : peers) {
              row.add(resultOf(peer, results).map(own -> figure(own, metric, results)).orElse(""));
            }
            table.append(line(row));
          }
        });
    return table.toString();
  }

  private static Optional<Result> resultOf(Peer peer, List<Result> results) {
    return results.stream().filter(result -> result.peer().equals(peer)).findAny();
  }

  private static String figure(Result result, Metric metric, List<Result> all) {
    Optional<String> comparison =
        result.peer().isBound()
            ? resultOf(Peers.WRIT_UNIX, all)
                .or(() -> resultOf(Peers.WRIT, all))
                .flatMap(writ -> lead(writ, result, metric))
                .map("Writ "::concat)
            : all.stream()
                .filter(other -> result.peer().rivals().contains(other.peer()))
                .min(comparingDouble(rival -> result.leadOver(rival, metric)))
                .flatMap(best -> lead(result, best, metric));
    return metric.format(result.median(metric)) + comparison.map(" (%s)"::formatted).orElse("");
  }

  private static Optional<String> lead(Result result, Result other, Metric metric) {
    double lead = result.leadOver(other, metric);
    if (metric == Metric.CPU_SHARE
        || !Double.isFinite(lead)) { // A share is too near zero to divide.
      return Optional.empty();
    }
    String mark = other.started().equals(result.started()) ? "" : "†";
    return Optional.of(String.format(Locale.ROOT, "%.2f×%s", lead, mark));
  }

  private static String details(Map<Cell, List<Result>> cells) {
    List<String> header = new ArrayList<>(List.of("Cell", "Peer"));
    DETAILS.forEach(metric -> header.add(metric.title()));
    header.addAll(List.of("Runs", "Spread"));
    StringBuilder table = start(header);
    for (Result result : cells.values().stream().flatMap(List::stream).toList()) {
      List<String> row = new ArrayList<>(List.of(result.cell().name(), result.peer().title()));
      DETAILS.forEach(metric -> row.add(metric.format(result.median(metric))));
      row.add(Integer.toString(result.runs().size()));
      row.add(Double.isFinite(result.spread()) ? Math.round(100 * result.spread()) + "%" : "");
      table.append(line(row));
    }
    return table.toString();
  }

  /** Two columns of names, and the rest figures. */
  private static StringBuilder start(List<String> header) {
    List<String> rule = new ArrayList<>(List.of("---", "---"));
    rule.addAll(Collections.nCopies(header.size() - 2, "--:"));
    return new StringBuilder(line(header)).append(line(rule));
  }

  private static String line(List<String> row) {
    return "| " + String.join(" | ", row) + " |\n";
  }
}
