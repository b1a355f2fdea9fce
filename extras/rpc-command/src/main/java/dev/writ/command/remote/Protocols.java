package dev.writ.command.remote;

import static dev.writ.internal.schema.TypeNames.shortName;
import static java.util.stream.Collectors.joining;

import dev.writ.internal.base.Printable;
import dev.writ.internal.schema.Schema;
import dev.writ.rpc.Catalog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a server says that it serves. */
record Protocols(List<Schema> all) {
  static Protocols of(Catalog catalog) throws IOException {
    List<Schema> all = new ArrayList<>();
    for (String text : catalog.describe()) {
      try {
        all.add(Schema.parse(String.valueOf(text)));
      } catch (IOException e) {
        throw new IOException(
            "cannot read the server's description, "
                + e.getMessage()
                + ". It may need a newer writ.",
            e);
      }
    }
    return new Protocols(all);
  }

  /** Finds a protocol by its name or its interface's, in full or short, perhaps with a version. */
  Schema find(String wanted) throws IOException {
    List<Schema> found = matching(wanted, schema -> Stream.of(schema.id().name()));
    if (found.isEmpty()) {
      found =
          matching(
              wanted,
              schema ->
                  Stream.of(
                      schema.interfaceName(),
                      shortName(schema.interfaceName()),
                      shortName(schema.id().name())));
    }
    if (found.isEmpty()) {
      throw new IOException(
          "the server has no protocol " + wanted + ". It has " + names(all) + ".");
    } else if (found.size() > 1) {
      throw new IllegalArgumentException(
          wanted + " could mean several protocols. Choose from " + names(found) + ".");
    }
    return found.get(0);
  }

  private List<Schema> matching(String wanted, Function<Schema, Stream<String>> names) {
    return all.stream()
        .filter(
            schema ->
                names
                    .apply(schema)
                    .anyMatch(
                        name ->
                            wanted.equals(name)
                                || wanted.equals(name + "@" + schema.id().version())))
        .toList();
  }

  private static String names(List<Schema> schemas) {
    return Printable.of(
        schemas.stream()
            .map(schema -> schema.id().name() + "@" + schema.id().version())
            .collect(joining(", ")));
  }
}
