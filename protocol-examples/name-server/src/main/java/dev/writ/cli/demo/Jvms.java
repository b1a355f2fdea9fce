package dev.writ.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.util.FileUtils;

/**
 * The demo's processes and their directory, which go when it ends or is interrupted. Thread-safe.
 */
final class Jvms implements AutoCloseable {
  private static final String READY = "listening on ";

  private final Path directory = Files.createTempDirectory("writ-demo");
  private final List<Process> processes = new ArrayList<>();

  Jvms() throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  Path directory() {
    return directory;
  }

  synchronized Process start(Class<?> main, String... args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(args));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    processes.add(process);
    return process;
  }

  /** Waits until a server prints its address. */
  static String addressOf(Process server) throws IOException {
    StringBuilder said = new StringBuilder();
    for (String line; (line = server.inputReader(UTF_8).readLine()) != null; ) {
      if (line.startsWith(READY)) {
        return line.substring(READY.length());
      }
      said.append(' ').append(line);
    }
    throw new IOException("a server of the demo did not start:" + said);
  }

  @Override
  public synchronized void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    try {
      FileUtils.deleteFully(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
