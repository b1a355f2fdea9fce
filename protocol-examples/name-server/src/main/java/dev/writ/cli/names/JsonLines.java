package dev.writ.cli.names;

import dev.writ.command.json.JsonText;
import dev.writ.names.Entry;
import dev.writ.names.Names;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints one JSON object a line. */
record JsonLines(PrintWriter out) {
  /** The fields come in the map's order. */
  void line(Map<String, ? extends @Nullable Object> fields) {
    // JSON lets through some characters that a terminal acts on.
    out.write(Names.printable(JsonText.compact(fields)) + '\n');
  }

  void entry(Entry entry) {
    entry(Map.of(), entry);
  }

  /** Prints an entry's fields after some others. */
  void entry(Map<String, ?> first, Entry entry) {
    Map<String, Object> fields = new LinkedHashMap<>(first);
    fields.put("name", entry.name());
    fields.put("address", entry.target());
    fields.put("weight", entry.weight());
    fields.put("metadata", entry.metadata());
    if (entry.isLeased()) {
      fields.put("leased", true);
    }
    line(fields);
  }
}
