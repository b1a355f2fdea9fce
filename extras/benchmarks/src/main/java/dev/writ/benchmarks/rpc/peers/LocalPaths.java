package dev.writ.benchmarks.rpc.peers;

import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** A server that has no port tells its client a number instead, which stands for these paths. */
final class LocalPaths {
  private LocalPaths() {}

  static int newNumber() {
    return ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
  }

  static Path socket(int number) {
    return Path.of(System.getProperty("java.io.tmpdir"), "writ-benchmark-" + number + ".sock");
  }

  static Path memory(int number) {
    return Path.of("/dev/shm", "writ-benchmark-" + number);
  }
}
