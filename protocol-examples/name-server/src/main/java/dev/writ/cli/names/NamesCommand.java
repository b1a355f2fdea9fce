package dev.writ.cli.names;

import picocli.CommandLine.Command;

/** Groups the commands that talk to a name server. */
@Command(
    name = "names",
    description = "Read and change the names in a name server.",
    subcommands = {
      BindCommand.class,
      UnbindCommand.class,
      LookupCommand.class,
      ListCommand.class,
      WatchCommand.class,
      ExportCommand.class,
      ImportCommand.class,
      StatusCommand.class
    })
public final class NamesCommand {
  /** Where the daemon listens and the commands call, unless they are told otherwise. */
  public static final int DEFAULT_PORT = 7420;

  NamesCommand() {}
}
