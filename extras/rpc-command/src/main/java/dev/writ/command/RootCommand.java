package dev.writ.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.writ.names.Names;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The top of the {@code writ} command. It runs the subcommand that the arguments name, and turns a
 * failure into one line on standard error and an exit code.
 */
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
public final class RootCommand implements CommandGroup {
  private final List<Class<?>> subcommands;

  /** Standard output, which picocli gives only for text. */
  private PrintStream bytes = System.out;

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

  /** Takes the classes of picocli commands, and adds {@code completion} to them. */
  public RootCommand(List<Class<?>> commands) {
    subcommands = Stream.concat(commands.stream(), Stream.of(CompletionCommand.class)).toList();
  }

  @Override
  public List<Class<?>> subcommands() {
    return subcommands;
  }

  /** Runs one command, and returns its exit code. */
  public int run(OutputStream out, OutputStream err, List<String> args) {
    if (!args.isEmpty() && args.get(0).equals("help")) {
      return run(out, err, Stream.concat(args.stream().skip(1), Stream.of("--help")).toList());
    }
    bytes = new PrintStream(out);
    CommandLine writ = new CommandLine(this);
    writ.getCommandSpec().version("writ " + getClass().getPackage().getImplementationVersion());
    addSubcommands(writ, args);
    writ.setOut(new PrintWriter(out, false, UTF_8))
        .setErr(new PrintWriter(err, true, UTF_8))
        .registerConverter(Double.class, RootCommand::number)
        .setExpandAtFiles(false) // a name may begin with @
        .setParameterExceptionHandler((e, all) -> misused(e))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(e, command));
    int code = writ.execute(args.toArray(String[]::new));
    if (writ.getOut().checkError() || bytes.checkError()) {
      writ.getErr().println("writ: cannot write to standard output");
      return ExitCode.SOFTWARE;
    }
    return code;
  }

  /** Standard output for bytes. If it fails, so does the command. */
  public PrintStream bytesOut() {
    return bytes;
  }

  /**
   * Adds only the subcommand that the arguments name, because picocli is slow to read a command's
   * options. Help, completion and the message for a mistyped name need all of them.
   */
  private static void addSubcommands(CommandLine parent, List<String> args) {
    if (!(parent.getCommand() instanceof CommandGroup group)) {
      return;
    }
    List<Class<?>> all = group.subcommands();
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
      addSubcommands(command, named.isEmpty() ? List.of() : args.subList(1, args.size()));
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
