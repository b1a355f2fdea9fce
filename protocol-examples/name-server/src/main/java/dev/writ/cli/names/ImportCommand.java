package dev.writ.cli.names;

import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.protocol.NameService;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Checks the whole input into a temporary file, and only then binds from that. */
@Command(name = "import", description = "Check a file of JSON Lines, then bind all of its entries.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ImportCommand extends RegistryCommand {
  private static final int ENTRIES_PER_STEP = 2000;

  @Parameters(paramLabel = "FILE", description = "As export writes it; - is standard input.")
  String file;

  @Override
  int run(NameClient names) throws IOException {
    try (FileChannel checked =
        FileChannel.open(
            Files.createTempFile("writ-import", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      long count = check(checked);
      bind(checked.position(0), count, names);
      if (json) {
        new JsonLines(out()).line(fields -> fields.writeNumberField("imported", count));
      } else {
        out().println("imported " + count + (count == 1 ? " entry" : " entries"));
      }
      return 0;
    }
  }

  private long check(FileChannel checked) throws IOException {
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(checked)));
    Map<String, Integer> addresses = new HashMap<>();
    long count = 0;
    try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file));
        Progress progress = new Progress(err(), "Checked", -1)) {
      EntryReader reader = new EntryReader(in, file);
      for (Entry entry = reader.next(); entry != null; entry = reader.next(), count++) {
        if (addresses.merge(entry.name(), 1, Integer::sum) > NameService.MAX_ADDRESSES) {
          throw reader.problem(
              entry.name() + " has more than " + NameService.MAX_ADDRESSES + " addresses");
        }
        entry.write(out);
        progress.step();
      }
    }
    out.flush();
    return count;
  }

  private void bind(FileChannel checked, long count, NameClient names) throws IOException {
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(checked)));
    long bound = 0;
    try (Progress progress = new Progress(err(), "Imported", count)) {
      while (bound < count) {
        List<Entry> step = new ArrayList<>();
        while (step.size() < Math.min(ENTRIES_PER_STEP, count - bound)) {
          step.add(Entry.read(in));
          progress.step();
        }
        names.bindAll(step);
        bound += step.size();
      }
    } catch (RuntimeException e) {
      throw new IOException(
          "stopped after %d of %d entries; it is safe to import the file again: %s"
              .formatted(bound, count, e.getMessage()),
          e);
    }
  }
}
