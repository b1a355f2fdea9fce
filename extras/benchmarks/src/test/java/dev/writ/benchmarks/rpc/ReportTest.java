package dev.writ.benchmarks.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @Test
  void showsMediansAndTheLeadOverTheBestRival() {
    Results results = new Results();
    results.put(result("monday", "grpc", 100_000));
    results.put(result("monday", "thrift", 125_000));
    results.put(result("monday", "sockets", 200_000));
    results.put(result("monday", "writ", 100_000, 275_000, 250_000));

    assertThat(Tables.of(results))
        .contains(
            "| Small, 64 callers | Calls/s | 250k/s (2.00×) | 100k/s | 125k/s | 200k/s (Writ 1.25×) |")
        .contains(
            "| small | Writ | 250k/s | 50.0 µs | 2.00 ms | 6.00 µs | 4.00 µs | 2.00 µs | 400 B | 200 B |"
                + " 3 | 70% |");
  }

  @Test
  void showsTheCpuOfOneCallerForBothSidesAndForTheServer() {
    Results results = new Results();
    for (var peer : Map.of("hadoop", 10_000.0, "hadoop-to-writ", 20_000.0).entrySet()) {
      List<Run> runs = List.of(new Run(peer.getValue(), 50e-6, 2e-3, 1, 0.5, 1e8, 5e7));
      results.put(new Result("", "", Cells.named("lone"), Peers.named(peer.getKey()), runs));
    }

    assertThat(Tables.of(results))
        .contains("| Small, 1 caller | CPU per call | 150 µs | 75.0 µs (2.00×) |")
        .contains("| Small, 1 caller | Server CPU | 50.0 µs | 25.0 µs (2.00×) |");
  }

  @Test
  void aLaterResultReplacesOnlyItsOwnAndIsMarked(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("results.tsv");
    Results first = Results.read(file);
    first.put(result("monday", "grpc", 100_000));
    first.put(result("monday", "writ", 50_000));
    first.write(file);

    Results second = Results.read(file);
    second.put(result("tuesday", "writ", 300_000));
    second.write(file);

    assertThat(Tables.of(Results.read(file))).contains("| 300k/s (3.00×†) | 100k/s |");
  }

  @Test
  void warmUpLastsWhileTheRateRisesOrTheCompilersWork() {
    Plateau plateau = new Plateau();
    for (int rate : new int[] {10, 20, 40, 80, 100, 100}) {
      plateau.add(rate, false);
      assertThat(plateau.reached()).isFalse();
    }
    plateau.add(100, true);
    plateau.add(100, false);
    plateau.add(100, false);
    assertThat(plateau.reached()).isFalse();

    plateau.add(101, false);

    assertThat(plateau.reached()).isTrue();
  }

  private static Result result(String started, String peer, double... rates) {
    return new Result(
        started,
        "Java 17",
        Cells.named("small"),
        Peers.named(peer),
        Arrays.stream(rates).mapToObj(r -> new Run(r, 50e-6, 2e-3, 1, 0.5, 1e8, 5e7)).toList());
  }
}
