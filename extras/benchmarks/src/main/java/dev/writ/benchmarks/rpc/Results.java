package dev.writ.benchmarks.rpc;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The latest result for each set-up, cell and peer, kept in a file with one run a line. */
final class Results {
  private static final String HEADER =
      "started\tsetup\tcell\tpeer\trate\tp50\tp99\tclient cores\tserver cores"
          + "\tclient bytes/s\tserver bytes/s";
  private static final int NAME_COLUMNS = 4;

  private final Map<List<String>, Result> latest = new LinkedHashMap<>();

  /** Empty if there is no such file yet. */
  static Results read(Path file) throws IOException {
    Results results = new Results();
    if (Files.exists(file)) {
      Files.readAllLines(file).stream()
          .skip(1)
          .filter(line -> !line.isBlank())
          .map(Splitter.on('\t')::splitToList)
          .collect(groupingBy(row -> row.subList(0, NAME_COLUMNS), LinkedHashMap::new, toList()))
          .forEach((names, rows) -> results.put(parse(names, rows)));
    }
    return results;
  }

  private static Result parse(List<String> names, List<List<String>> rows) {
    return new Result(
        names.get(0),
        names.get(1),
        Cells.named(names.get(2)),
        Peers.named(names.get(3)),
        rows.stream().map(row -> Run.parse(row.subList(NAME_COLUMNS, row.size()))).toList());
  }

  void put(Result result) {
    latest.put(List.of(result.setup(), result.cell().name(), result.peer().name()), result);
  }

  void write(Path file) throws IOException {
    Joiner tabs = Joiner.on('\t');
    List<String> lines = new ArrayList<>(List.of(HEADER));
    latest.forEach(
        (key, result) -> {
          for (Run run : result.runs()) {
            lines.add(tabs.join(result.started(), tabs.join(key), tabs.join(run.fields())));
          }
        });
    Files.write(file, lines);
  }

  /** In the order in which they were first measured. */
  List<String> setups() {
    return latest.values().stream().map(Result::setup).distinct().toList();
  }

  /** One set-up's results by cell, with cells and peers in the order of the matrix. */
  Map<Cell, List<Result>> byCell(String setup) {
    return latest.values().stream()
        .filter(result -> result.setup().equals(setup))
        .sorted(
            comparing((Result result) -> Cells.ALL.indexOf(result.cell()))
                .thenComparing(result -> Peers.ALL.indexOf(result.peer())))
        .collect(groupingBy(Result::cell, LinkedHashMap::new, toList()));
  }
}
