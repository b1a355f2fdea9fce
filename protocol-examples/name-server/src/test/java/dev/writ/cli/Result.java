package dev.writ.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.stream.Stream;

/** The exit code of a command that has run in the test's JVM, and what it printed. */
public record Result(int code, String out, String err) {
  public static Result writ(String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    return new Result(Writ.run(out, err, args), out.toString(UTF_8), err.toString(UTF_8));
  }

  public static Result call(String target, String... rest) {
    return writ(Stream.concat(Stream.of("call", target), Stream.of(rest)).toArray(String[]::new));
  }
}
