package dev.writ.cli.names;

import com.google.common.collect.Lists;
import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Check a file of JSON Lines, then bind all of its entries.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ImportCommand extends RegistryCommand {
  private static final int ENTRIES_PER_STEP = 2000;

  @Parameters(paramLabel = "FILE", description = "As export writes it; - is standard input.")
  String file;

  @Override
  int run(NameClient names) throws IOException {
    ImportFile checked = read();
    checked.checkRoomIn(names);
    List<Entry> entries = checked.entries();
    bind(entries, names);
    int count = entries.size();
    if (count == 0) {
      err()
          .println(
              Names.printable(file)
                  + " is empty, as it is after an export that failed or found nothing");
    }
    if (json) {
      new JsonLines(out()).line(Map.of("imported", count));
    } else {
      out().println("imported " + count + (count == 1 ? " entry" : " entries"));
    }
    return 0;
  }

  private ImportFile read() throws IOException {
    try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file));
        Progress progress = new Progress(err(), "Checked", -1)) {
      return new ImportFile(in, file, progress);
    }
  }

  private void bind(List<Entry> entries, NameClient names) throws IOException {
    int bound = 0;
    try (Progress progress = new Progress(err(), "Imported", entries.size())) {
      for (List<Entry> step : Lists.partition(entries, ENTRIES_PER_STEP)) {
        names.bindAll(step);
        step.forEach(entry -> progress.step());
        bound += step.size();
      }
    } catch (RuntimeException e) {
      throw new IOException(
          "stopped after %d of %d entries; it is safe to import the file again: %s"
              .formatted(bound, entries.size(), e.getMessage()),
          e);
    }
  }
}
