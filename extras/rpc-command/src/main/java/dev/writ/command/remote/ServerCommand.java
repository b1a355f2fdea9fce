package dev.writ.command.remote;

import static com.google.common.base.Preconditions.checkArgument;

import dev.writ.client.RpcClient;
import dev.writ.command.ClientSecurityOptions;
import dev.writ.command.RootCommand;
import dev.writ.internal.wire.hadoop.HadoopWire;
import dev.writ.rpc.CallOptions;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.RpcException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The target, the options and the client that the commands for any server share. */
@Command(sortOptions = false, abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
abstract class ServerCommand implements Callable<Integer> {

  @Spec CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "TARGET",
      description = "HOST:PORT, unix:///PATH or names://HOST:PORT/NAME.")
  String target;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long a call may take. Default: 30, and no limit for a stream.")
  @Nullable Double timeoutSeconds;

  @Option(names = "--wait", description = "Keep trying to reach the server until the timeout.")
  boolean waitForReady;

  @Option(
      names = "--meta",
      paramLabel = "KEY=VALUE",
      description = "Metadata to send. May be repeated.")
  Map<String, String> metadata = new LinkedHashMap<>();

  @Mixin ClientSecurityOptions security;

  private RpcClient client;

  /** Returns the exit code. */
  abstract int run() throws IOException;

  void configure(RpcClient.Builder builder) throws IOException {}

  @Override
  public final Integer call() throws IOException {
    RpcClient.Builder builder = security.applyTo(RpcClient.builder());
    configure(builder);
    client = builder.build();
    try {
      return run();
    } catch (RpcException e) {
      throw withAdvice(e);
    } finally {
      client.close();
    }
  }

  /** For settings that the command has learnt only from the server. */
  final void replaceClient(Consumer<RpcClient.Builder> settings) throws IOException {
    RpcClient.Builder builder = security.applyTo(RpcClient.builder());
    settings.accept(builder);
    client.close();
    client = builder.build();
  }

  final <T> T proxy(Class<T> protocol) {
    CallOptions options =
        waitForReady ? CallOptions.defaults().waitForReady() : CallOptions.defaults();
    if (timeoutSeconds != null) {
      checkArgument(timeoutSeconds > 0, "--timeout must be positive, but was %s", timeoutSeconds);
      options = options.deadline(Duration.ofNanos((long) Math.ceil(timeoutSeconds * 1e9)));
    }
    for (Map.Entry<String, String> entry : metadata.entrySet()) {
      options = options.metadata(entry.getKey(), entry.getValue());
    }
    return client.with(client.proxy(protocol, target), options);
  }

  final boolean onHadoopsWire() {
    return target.strip().startsWith(HadoopWire.PREFIX);
  }

  /** A proxy for one of the services that every Writ server has on the native wire. */
  final <T> T builtIn(Class<T> protocol) {
    checkArgument(
        !onHadoopsWire(),
        "Hadoop's wire has no health or descriptions. A Writ server gives them on the same port: %s %s",
        spec.qualifiedName(),
        target.strip().replace(HadoopWire.PREFIX, ""));
    return proxy(protocol);
  }

  /** Prints a line at once, and returns whether anyone is still reading. */
  final boolean print(String line) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(line);
    return !out.checkError();
  }

  final void print(InputStream content) throws IOException {
    new BytesOutput(((RootCommand) spec.root().userObject()).bytesOut()).print(content);
  }

  private IOException withAdvice(RpcException e) {
    String message = e.getMessage();
    String advice =
        switch (e.status()) {
          case UNAVAILABLE ->
              e.outcome() == Outcome.NOT_EXECUTED
                  ? "Check the target, or wait for the server with --wait."
                  : "";
          case DEADLINE_EXCEEDED -> "Allow more time with --timeout.";
          case UNAUTHENTICATED ->
              "See the security options in '" + spec.qualifiedName() + " --help'.";
          case PERMISSION_DENIED ->
              message.contains("Catalog.describe")
                  ? "To call without a description, give --classpath and the interface's full name."
                  : "";
          case BAD_MESSAGE ->
              message.contains("cannot read the arguments")
                  ? ""
                  : "If a class is missing or refused, see --classpath and --allow-package.";
          default -> "";
        };
    return new IOException(
        advice.isEmpty() ? message : message.replaceFirst("\\.?$", ". ") + advice, e);
  }
}
