package dev.writ.benchmarks.names;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.ratis.util.FileUtils;

/** The servers of one run, all with the same JVM options, and their data. Thread-safe. */
final class Daemons implements AutoCloseable {
  private final Path directory;
  private final List<Process> processes = new ArrayList<>();
  private int nextPort = ThreadLocalRandom.current().nextInt(10_000, 19_000);

  /** The data goes below this directory, which should be on a real disk. */
  Daemons(Path parent) throws IOException {
    directory = Files.createTempDirectory(parent, "writ-names");
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  Path directory(String name) throws IOException {
    return Files.createDirectories(directory.resolve(name));
  }

  synchronized int freePort() {
    for (; nextPort < 20_000; nextPort++) {
      try (ServerSocket probe = new ServerSocket(nextPort, 1, InetAddress.getLoopbackAddress())) {
        return nextPort++;
      } catch (IOException taken) {
        // Try the next.
      }
    }
    throw new IllegalStateException("no free port");
  }

  synchronized Process start(String main, List<String> args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-Xmx1g",
            "-XX:+ExitOnOutOfMemoryError",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=off"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main));
    command.addAll(args);
    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    processes.add(process);
    return process;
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
