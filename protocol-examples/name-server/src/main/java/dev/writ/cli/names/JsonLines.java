package dev.writ.cli.names;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.writ.names.Entry;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** Prints one JSON object a line. */
record JsonLines(Writer out) {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .build();

  interface Fields {
    void writeTo(JsonGenerator fields) throws IOException;
  }

  void line(Fields fields) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      fields.writeTo(json);
      json.writeEndObject();
    }
    out.write('\n');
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
