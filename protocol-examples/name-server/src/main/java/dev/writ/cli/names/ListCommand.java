package dev.writ.cli.names;

import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.Names;
import dev.writ.names.protocol.NameService;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "list", description = "Show every address at or below a prefix.")
final class ListCommand extends RegistryCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "PREFIX",
      description = "Whole parts of a name. Default: /.")
  String prefix = Names.ROOT;

  @Override
  int run(NameClient names) {
    TextTable table = TextTable.ofEntries(out());
    List<Entry> page = names.list(prefix, null, NameService.MAX_PAGE);
    if (page.isEmpty()) {
      err().println("Nothing is bound at or below " + Names.prefix(prefix));
    }
    while (!page.isEmpty() && !out().checkError()) {
      if (json) {
        page.forEach(new JsonLines(out())::entry);
      } else {
        table.entries(page);
      }
      page = names.list(prefix, page.get(page.size() - 1), NameService.MAX_PAGE);
    }
    return 0;
  }
}
