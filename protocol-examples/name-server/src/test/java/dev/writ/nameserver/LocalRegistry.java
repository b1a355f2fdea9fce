package dev.writ.nameserver;

import dev.writ.names.NameClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A name server in the test's own JVM, which can come back on the same port. */
public final class LocalRegistry implements AutoCloseable {
  private final int port = Ports.free();
  private NameServer server;

  public LocalRegistry(Path data) throws IOException, InterruptedException {
    start(data);
  }

  public void start(Path data) throws IOException, InterruptedException {
    server = new NameServer(settings(data, port));
    try {
      server.start();
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  public static Settings settings(Path data, int port) {
    return new Settings(data, "127.0.0.1", port, null, null, false);
  }

  public String target() {
    return "127.0.0.1:" + port;
  }

  public NameClient client() {
    return NameClient.connect(target());
  }

  public void snapshot() {
    server.snapshot();
  }

  @Override
  public void close() {
    server.close();
  }

  /** Copies a data directory, as a backup does. */
  public static Path copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
    return to;
  }
}
