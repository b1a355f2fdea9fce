package dev.writ.testkit;

import static java.util.stream.Collectors.joining;

import io.netty.util.ResourceLeakDetector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A server in a JVM of its own, on the test's class path. That JVM never outlives the test's.
 *
 * <p>As a JUnit extension it attaches its log to the failure of a test. Used by hand it cannot know
 * of failures, and prints its log to standard error when it is closed.
 */
public final class ForkedServer extends TestServer {
  private static final int LINES_SHOWN = 200;

  private final List<String> classNames;
  private final List<String> jvmOptions = new CopyOnWriteArrayList<>();

  /** One for each start; only the last can be alive. */
  private final List<ServerProcess> processes = new CopyOnWriteArrayList<>();

  private ForkedServer(String... classNames) {
    this.classNames = List.of(classNames);
  }

  /** The new JVM makes an instance of the set-up, with its constructor of no arguments. */
  public static ForkedServer of(Class<? extends ServerSetup> setup) {
    return new ForkedServer(setup.getName());
  }

  /** The new JVM makes an instance of the implementation, with its constructor of no arguments. */
  public static <T> ForkedServer serving(Class<T> protocol, Class<? extends T> implementation) {
    return new ForkedServer(implementation.getName(), protocol.getName());
  }

  /** Adds options such as {@code -Xmx64m}, from the next start on. */
  public ForkedServer jvmOptions(String... options) {
    jvmOptions.addAll(List.of(options));
    return this;
  }

  /** Sets a system property in the server's JVM, which is how a set-up gets its parameters. */
  public ForkedServer property(String name, Object value) {
    return jvmOptions("-D" + name + "=" + value);
  }

  @Override
  public synchronized ForkedServer onUnixSocket() {
    super.onUnixSocket();
    return this;
  }

  /** Also resumes a paused server. */
  @Override
  public synchronized ForkedServer start() {
    resume();
    super.start();
    return this;
  }

  /** Whether its process exists, paused or not. */
  @Override
  public boolean isRunning() {
    return processes.stream().anyMatch(ServerProcess::isAlive);
  }

  /** Sends SIGTERM, on which the server drains, and waits for it to exit. */
  @Override
  public void stop() {
    processes.forEach(ServerProcess::terminate);
  }

  /** Sends SIGKILL, and waits for the process to be gone. */
  public void kill() {
    processes.forEach(ServerProcess::kill);
  }

  /** Freezes the process with SIGSTOP. Its connections stay open, but nothing answers. */
  public void pause() {
    running().pause();
  }

  public void resume() {
    processes.forEach(ServerProcess::resume);
  }

  public long pid() {
    return running().pid();
  }

  /** All that the server has printed, over all its restarts. */
  public String log() {
    return processes.stream().map(ServerProcess::output).collect(joining());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    attachLogToFailure(context);
    super.afterEach(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    attachLogToFailure(context);
    super.afterAll(context);
  }

  @Override
  Address launch(int port, @Nullable Path socket) {
    List<String> options = new ArrayList<>();
    // In a short test, the optimizing compiler costs more than it saves.
    options.add("-XX:TieredStopAtLevel=1");
    options.add("--enable-native-access=ALL-UNNAMED");
    // The property's name is a separate literal, so that the shaded jar renames it with Netty.
    options.add(
        "-D%s=%s".formatted("io.netty.leakDetection.level", ResourceLeakDetector.getLevel()));
    if (ForkedServer.class.desiredAssertionStatus()) {
      options.add("-ea:dev.writ...");
    }
    if (socket != null) {
      options.add("-D%s=%s".formatted(ServerMain.SOCKET, socket));
    }
    options.addAll(jvmOptions);
    ServerProcess process = ServerProcess.launch(options, port, classNames);
    processes.add(process);
    return process.awaitAddress();
  }

  @Override
  void dispose() {
    List<ServerProcess> unchecked = processes.stream().filter(ServerProcess::close).toList();
    String output = unchecked.stream().map(ServerProcess::output).collect(joining());
    int leak = output.indexOf(ServerMain.LEAKED);
    if (leak >= 0) {
      throw new AssertionError(
          output.substring(leak).lines().limit(LINES_SHOWN).collect(joining("\n")));
    }
    if (!isExtension()) {
      System.err.print(output);
    }
  }

  private ServerProcess running() {
    return processes.stream()
        .filter(ServerProcess::isAlive)
        .findAny()
        .orElseThrow(() -> new IllegalStateException("The server is not running"));
  }

  private void attachLogToFailure(ExtensionContext context) {
    context.getExecutionException().ifPresent(failure -> failure.addSuppressed(new Log(log())));
  }

  /** Carries the end of a log into the report of a failure. */
  private static final class Log extends Exception {
    private static final long serialVersionUID = 1;

    Log(String log) {
      super("The forked server printed:\n" + endOf(log), null, false, false);
    }

    private static String endOf(String log) {
      long earlier = Math.max(0, log.lines().count() - LINES_SHOWN);
      return log.lines().skip(earlier).collect(joining("\n"));
    }
  }
}
