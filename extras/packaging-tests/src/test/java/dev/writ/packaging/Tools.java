package dev.writ.packaging;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** The compiler and other programs, as a user runs them. */
final class Tools {
  static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
  static final String VERSION = System.getProperty("writ.version");
  static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
  static final List<Path> CLASS_PATH =
      Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
          .map(Path::of)
          .toList();

  /** How a program ended, and what it wrote to both of its streams. */
  record Result(int status, String output) {
    String orFail() {
      assertThat(status).as(output).isZero();
      return output;
    }
  }

  private Tools() {}

  static Result compile(Path sources, Path classes, String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-d"));
    arguments.add(classes.toString());
    arguments.addAll(List.of(options));
    try (Stream<Path> files = Files.walk(sources)) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
    StringWriter output = new StringWriter();
    PrintWriter printer = new PrintWriter(output);
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    int status = javac.run(printer, printer, arguments.toArray(String[]::new));
    return new Result(status, output.toString());
  }

  static ProcessBuilder java(String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
            JAVA_HOME.resolve("bin/java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    builder.command().addAll(List.of(arguments));
    return builder;
  }

  static Result run(ProcessBuilder program) throws IOException, InterruptedException {
    Path log = Files.createTempFile(Path.of("target"), "run-", ".log");
    Process process = program.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = process.waitFor(100, TimeUnit.SECONDS);
      assertThat(ended).as("ends in time, having said: %s", Files.readString(log)).isTrue();
      return new Result(process.exitValue(), Files.readString(log));
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }

  static List<Path> filesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }

  @SafeVarargs
  static String pathOf(List<Path>... parts) {
    return Arrays.stream(parts)
        .flatMap(List::stream)
        .map(Path::toString)
        .collect(joining(File.pathSeparator));
  }
}
