package dev.writ.cli.names;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.writ.names.Entry;
import dev.writ.names.Names;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** Prints one JSON object a line. */
record JsonLines(Writer out) {
  private static final JsonFactory JSON = new JsonFactory();

  interface Fields {
    void writeTo(JsonGenerator fields) throws IOException;
  }

  void line(Fields fields) throws IOException {
    StringWriter line = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(line)) {
      json.writeStartObject();
      fields.writeTo(json);
      json.writeEndObject();
    }
    // JSON lets through some characters that a terminal acts on.
    out.write(Names.printable(line.toString()) + '\n');
  }

  void entry(Entry entry) throws IOException {
    line(fields -> fieldsOf(entry, fields));
  }

  void entries(List<Entry> entries) throws IOException {
    for (Entry entry : entries) {
      entry(entry);
    }
  }

  static void fieldsOf(Entry entry, JsonGenerator fields) throws IOException {
    fields.writeStringField("name", entry.name());
    fields.writeStringField("address", entry.target());
    fields.writeNumberField("weight", entry.weight());
    fields.writeObjectFieldStart("metadata");
    for (Map.Entry<String, String> pair : entry.metadata().entrySet()) {
      fields.writeStringField(pair.getKey(), pair.getValue());
    }
    fields.writeEndObject();
    if (entry.isLeased()) {
      fields.writeBooleanField("leased", true);
    }
  }
}
