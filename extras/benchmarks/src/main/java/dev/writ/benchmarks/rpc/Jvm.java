package dev.writ.benchmarks.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A launched {@link Worker} or {@link Spinner}, driven by the benchmark's main thread. */
final class Jvm implements Closeable {
  private static final int PATIENCE_SECONDS = 60;

  private final Process process;
  private final Writer commands;

  /** Ends with an empty one when the process exits. */
  private final BlockingQueue<Optional<String>> answers = new LinkedBlockingQueue<>();

  Jvm(List<String> commandLine) throws IOException {
    process = new ProcessBuilder(commandLine).redirectError(Redirect.INHERIT).start();
    commands = process.outputWriter(UTF_8);
    Thread reader = new Thread(this::readAnswers);
    reader.setDaemon(true);
    reader.start();
  }

  String ask(String command) throws IOException, InterruptedException {
    send(command);
    return answer();
  }

  void send(String command) throws IOException {
    commands.append(command).append('\n').flush();
  }

  String answer() throws IOException, InterruptedException {
    Optional<String> answer = answers.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
    if (answer == null) {
      process.destroyForcibly();
      throw new IOException("its JVM gave no answer in " + PATIENCE_SECONDS + " s");
    }
    return answer.orElseThrow(() -> new IOException("its JVM exited"));
  }

  /** Lets the JVM exit by itself, which is when a profiler writes its file. */
  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().completeOnTimeout(process, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    process.toHandle().destroyForcibly();
  }

  private void readAnswers() {
    try {
      process.inputReader(UTF_8).lines().forEach(this::sort);
    } finally {
      answers.add(Optional.empty());
    }
  }

  private void sort(String line) {
    if (line.startsWith(Worker.ANSWER)) {
      answers.add(Optional.of(line.substring(Worker.ANSWER.length())));
    } else {
      System.err.println(line);
    }
  }
}
