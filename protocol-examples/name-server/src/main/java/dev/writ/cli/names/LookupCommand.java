package dev.writ.cli.names;

import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.Names;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "lookup", description = "Show the addresses of a name.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class LookupCommand extends RegistryCommand {
  @Parameters(paramLabel = "NAME", description = "Such as /services/greeter.")
  String name;

  @Override
  int run(NameClient names) {
    List<Entry> entries = names.lookup(name);
    if (entries.isEmpty()) {
      return fail(Names.name(name) + " is not bound");
    }
    if (json) {
      entries.forEach(new JsonLines(out())::entry);
    } else {
      TextTable.ofEntries(out()).entries(entries);
    }
    return 0;
  }
}
