package dev.writ.cli.names;

import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bind", description = "Add a permanent address to a name.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class BindCommand extends RegistryCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "Such as /services/greeter.")
  String name;

  @Parameters(index = "1", paramLabel = "ADDRESS", description = "Such as 10.0.0.5:9000.")
  String address;

  @Option(names = "--weight", paramLabel = "N", description = "Its share of the calls. Default: 1.")
  int weight = 1;

  @Option(names = "--meta", paramLabel = "KEY=VALUE", description = "Metadata. May be repeated.")
  Map<String, String> metadata = new HashMap<>();

  @Option(names = "--if-absent", description = "Only if the name has no address yet.")
  boolean ifAbsent;

  @Option(
      names = "--replace",
      paramLabel = "OLD",
      description = "Only if the name has the address OLD, and in its place.")
  @Nullable String old;

  @Override
  int run(NameClient names) {
    Entry entry = Entry.of(name, address).withWeight(weight).withMetadata(metadata);
    if (ifAbsent && old != null) {
      throw new IllegalArgumentException("give --if-absent or --replace, not both");
    } else if (ifAbsent) {
      if (!names.bindIfAbsent(entry)) {
        return fail(entry.name() + " is already bound");
      }
    } else if (old != null) {
      if (!names.replace(old, entry)) {
        return fail(entry.name() + " is not bound to " + old);
      }
    } else {
      names.bind(entry);
    }
    if (json) {
      new JsonLines(out()).entry(entry);
    } else {
      out().println("bound " + entry);
    }
    return 0;
  }
}
