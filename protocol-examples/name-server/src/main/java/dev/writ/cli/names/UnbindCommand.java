package dev.writ.cli.names;

import dev.writ.names.NameClient;
import dev.writ.names.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "unbind", description = "Remove one address of a name, or all of them.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class UnbindCommand extends RegistryCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The names below it stay.")
  String name;

  @Parameters(index = "1", arity = "0..1", paramLabel = "ADDRESS", description = "Default: all.")
  @Nullable String address;

  @Override
  int run(NameClient names) {
    String checked = Names.name(name);
    if (!(address == null ? names.unbind(checked) : names.unbind(checked, address))) {
      return fail(checked + " is not bound" + (address == null ? "" : " to " + address));
    }
    if (json) {
      Map<String, @Nullable String> fields = new LinkedHashMap<>(Map.of("name", checked));
      fields.put("address", address);
      new JsonLines(out()).line(fields);
    } else {
      out().println("unbound " + checked + (address == null ? "" : " -> " + address));
    }
    return 0;
  }
}
