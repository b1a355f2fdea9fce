package dev.writ.cli.names;

import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.NameEvent;
import dev.writ.names.NameListener;
import dev.writ.names.Names;
import dev.writ.nameserver.raft.StoredNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Print the permanent entries of one moment, as JSON Lines.")
final class ExportCommand extends RegistryCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "PREFIX",
      description = "Whole parts of a name. Default: /.")
  String prefix = Names.ROOT;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Read a stopped member's directory, and change nothing in it.")
  @Nullable Path data;

  @Override
  public Integer call() throws IOException, InterruptedException {
    return data == null ? super.call() : exportStored(data);
  }

  @Override
  int run(NameClient names) throws InterruptedException {
    print(snapshot(names));
    return 0;
  }

  private int exportStored(Path directory) throws IOException {
    if (spec.commandLine().getParseResult().hasMatchedOption("--server")) {
      throw new IllegalArgumentException("give --data or --server, not both");
    }
    String checked = Names.prefix(prefix);
    StoredNames stored = StoredNames.read(directory);
    // The user compares these numbers to find the most recent of several members' directories.
    err().printf("The log ends in term %d, at entry %d.%n", stored.term(), stored.index());
    print(stored.registry().list(checked, null, Integer.MAX_VALUE));
    return stored
        .shortcoming()
        .map(why -> fail("writes may be missing: " + Names.printable(why)))
        .orElse(0);
  }

  private void print(List<Entry> entries) {
    List<Entry> permanent = entries.stream().filter(entry -> !entry.isLeased()).toList();
    JsonLines lines = new JsonLines(out());
    try (Progress progress = new Progress(err(), "Exported", permanent.size())) {
      for (Entry entry : permanent) {
        lines.entry(entry);
        progress.step();
      }
    }
  }

  /** A watch begins with a snapshot, whereas writes can fall between the pages of a list. */
  private List<Entry> snapshot(NameClient names) throws InterruptedException {
    BlockingQueue<Object> news = new LinkedBlockingQueue<>();
    NameListener listener =
        new NameListener() {
          @Override
          public void onEvent(NameEvent event) {
            news.add(event);
          }

          @Override
          public void onOutage(Throwable cause) {
            news.add(cause);
          }
        };
    try (var watch = names.watch(prefix, listener)) {
      while (true) {
        if (news.take() instanceof NameEvent.Reset reset) {
          return reset.entries();
        }
        names.list(prefix, null, 1); // throws unless the outage ends in time
      }
    }
  }
}
