package dev.writ.fuzz;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/** A target's saved inputs, which are one line of Base64 each. */
public final class Corpus {
  private Corpus() {}

  static List<byte[]> of(String target) throws IOException {
    return Resources.readLines(
            Resources.getResource("fuzz/" + target + ".txt"), StandardCharsets.US_ASCII)
        .stream()
        .map(Base64.getDecoder()::decode)
        .toList();
  }

  /** Writes the seeds and saved inputs of the target {@code args[0]} into the folder after it. */
  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args[1]));
    int count = 0;
    for (List<byte[]> inputs : List.of(Target.named(args[0]).seeds(), of(args[0]))) {
      for (byte[] input : inputs) {
        Files.write(folder.resolve("start-" + count++), input);
      }
    }
  }
}
