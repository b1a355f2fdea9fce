package dev.writ.cli.names;

import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.NameEvent;
import dev.writ.names.NameListener;
import dev.writ.names.Names;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Print the permanent entries of one moment, as JSON Lines.")
final class ExportCommand extends RegistryCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "PREFIX",
      description = "Whole parts of a name. Default: /.")
  String prefix = Names.ROOT;

  @Override
  int run(NameClient names) throws IOException, InterruptedException {
    List<Entry> permanent = snapshot(names).stream().filter(entry -> !entry.isLeased()).toList();
    JsonLines lines = new JsonLines(out());
    try (Progress progress = new Progress(err(), "Exported", permanent.size())) {
      for (Entry entry : permanent) {
        lines.entry(entry);
        progress.step();
      }
    }
    return 0;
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
