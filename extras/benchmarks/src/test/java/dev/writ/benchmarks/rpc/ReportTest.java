package dev.writ.benchmarks.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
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
        .contains("| Small, 64 callers | Calls/s | 250k/s (2.00×) | 100k/s | 125k/s | 200k/s |")
        .contains(
            "| small | Writ | 250k/s | 50.0 µs | 2.00 ms | 4.00 µs | 2.00 µs | 400 B | 200 B |"
                + " 3 | 70% |");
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
