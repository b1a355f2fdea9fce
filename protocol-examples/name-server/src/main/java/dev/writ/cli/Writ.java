package dev.writ.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.writ.cli.demo.DemoCommand;
import dev.writ.cli.names.NamesCommand;
import dev.writ.cli.remote.CallCommand;
import dev.writ.cli.remote.DescribeCommand;
import dev.writ.cli.remote.HealthCommand;
import dev.writ.client.RpcClient;
import dev.writ.names.Names;
import dev.writ.names.protocol.NameService;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code writ} command. Results go to standard output, and messages to standard error. */
@Command(
    name = "writ",
    description = "Java RPC over Writable serialization.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:done",
      "1:failed, or not found",
      "2:wrong usage",
      "3:out of memory; try WRIT_JAVA_OPTS=-Xmx1g"
    })
public final class Writ {
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          DemoCommand.class,
          DescribeCommand.class,
          CallCommand.class,
          HealthCommand.class,
          NameServerCommand.class,
          NamesCommand.class,
          CompletionCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Writ() {}

  public static void main(String[] args) {
    // System.out would hide a failed write.
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    System.exit(run(out, System.err, CompletableFuture.runAsync(Writ::warmUp), List.of(args)));
  }

  /** Runs one command, and returns its exit code. */
  public static int run(OutputStream out, OutputStream err, String... args) {
    return run(out, err, CompletableFuture.completedFuture(null), List.of(args));
  }

  /** Loads the client's classes while picocli, which takes as long, reads the arguments. */
  private static void warmUp() {
    try (RpcClient client = RpcClient.builder().build()) {
      client.proxy(NameService.class, "localhost:1"); // A proxy connects only when it is called.
    }
  }

  private static int run(
      OutputStream out, OutputStream err, CompletableFuture<?> warmUp, List<String> args) {
    if (!args.isEmpty() && args.get(0).equals("help")) {
      return run(
          out, err, warmUp, Stream.concat(args.stream().skip(1), Stream.of("--help")).toList());
    }
    CommandLine writ = new CommandLine(new Writ());
    writ.getCommandSpec().version("writ " + Writ.class.getPackage().getImplementationVersion());
    addSubcommands(writ, SUBCOMMANDS, args);
    writ.setOut(new PrintWriter(out, false, UTF_8))
        .setErr(new PrintWriter(err, true, UTF_8))
        .registerConverter(Double.class, Writ::number)
        .setExpandAtFiles(false) // a name may begin with @
        .setExecutionStrategy(
            parsed -> {
              warmUp.join(); // Two threads that initialize the same classes can deadlock.
              return new RunLast().execute(parsed);
            })
        .setParameterExceptionHandler((e, all) -> misused(e))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(e, command));
    int code = writ.execute(args.toArray(String[]::new));
    if (writ.getOut().checkError()) {
      writ.getErr().println("writ: cannot write to standard output");
      return ExitCode.SOFTWARE;
    }
    return code;
  }

  /** Reading a command's options takes picocli a while, so it reads only the one that is run. */
  private static void addSubcommands(CommandLine parent, List<Class<?>> all, List<String> args) {
    String wanted = args.isEmpty() ? "" : args.get(0);
    List<Class<?>> named =
        all.stream()
            .filter(
                type ->
                    type != CompletionCommand.class
                        && type.getAnnotation(Command.class).name().equals(wanted))
            .toList();
    for (Class<?> type : named.isEmpty() ? all : named) {
      CommandLine command = new CommandLine(type);
      parent.addSubcommand(command);
      if (type == NamesCommand.class) {
        addSubcommands(
            command,
            NamesCommand.SUBCOMMANDS,
            named.isEmpty() ? List.of() : args.subList(1, args.size()));
      }
    }
  }

  private static Double number(String text) {
    try {
      return new BigDecimal(text).doubleValue();
    } catch (NumberFormatException e) {
      throw new TypeConversionException("'" + text + "' is not a number, such as 5 or 0.5");
    }
  }

  private static int misused(ParameterException e) {
    CommandLine command = e.getCommandLine();
    PrintWriter err = command.getErr();
    if (e instanceof UnmatchedArgumentException unmatched
        && !unmatched.isUnknownOption()
        && !command.getSubcommands().isEmpty()) {
      err.printf(
          "writ: there is no command '%s'. Choose from %s.%n",
          Names.printable(unmatched.getUnmatched().get(0)),
          String.join(", ", command.getSubcommands().keySet()));
      return ExitCode.USAGE;
    }
    err.println("writ: " + Names.printable(String.valueOf(e.getMessage())));
    if (!command.getSubcommands().isEmpty()) {
      command.usage(err);
    } else if (!UnmatchedArgumentException.printSuggestions(e, err)) {
      err.println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return ExitCode.USAGE;
  }

  private static int failed(Exception e, CommandLine command) {
    command.getErr().println("writ: " + Names.printable(describe(e)));
    return e instanceof IllegalArgumentException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  private static String describe(Exception e) {
    if (e instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
      return describe(unchecked.getCause());
    } else if (e instanceof NoSuchFileException) {
      return e.getMessage() + ": no such file";
    } else if (e instanceof AccessDeniedException) {
      return e.getMessage() + ": permission denied";
    }
    return Objects.requireNonNullElse(e.getMessage(), e.toString());
  }
}
