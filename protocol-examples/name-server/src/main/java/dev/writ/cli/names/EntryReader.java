package dev.writ.cli.names;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.writ.names.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the entries that {@link JsonLines} writes, and names the line of any that is wrong. */
final class EntryReader {
  private final JsonParser json;
  private final String source;
  private int line = 1;

  EntryReader(InputStream in, String source) throws IOException {
    this.source = source;
    try {
      this.json =
          JsonFactory.builder()
              .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .build()
              .createParser(in);
    } catch (IOException e) {
      throw new IOException(source + ": " + e.getMessage(), e);
    }
  }

  /** The next entry, or null at the end. */
  @Nullable Entry next() throws IOException {
    try {
      JsonToken first = json.nextToken();
      line = json.currentTokenLocation().getLineNr();
      if (first != null && first != JsonToken.START_OBJECT) {
        throw problem(
            "expected an object on each line, as in {\"name\":\"/a\",\"address\":\"host:1\"}");
      }
      return first == null ? null : readEntry();
    } catch (JsonEOFException e) {
      throw problem("the file ends in the middle of an entry");
    } catch (JsonProcessingException e) {
      line = json.currentLocation().getLineNr();
      // Without Jackson's advice on its own settings.
      String reason = e.getOriginalMessage().replaceAll("(: enable `| \\(not recognized).*", "");
      throw problem("this is not JSON Lines in UTF-8: " + reason);
    } catch (IllegalArgumentException e) {
      throw problem(String.valueOf(e.getMessage()));
    }
  }

  /** Where the entry that was read last begins. */
  int line() {
    return line;
  }

  private IOException problem(String what) {
    return problem(source, line, what);
  }

  static IOException problem(String source, int line, String what) {
    return new IOException(source + ", line " + line + ": " + what + ". Nothing was imported.");
  }

  private Entry readEntry() throws IOException {
    String name = null;
    String address = null;
    int weight = 1;
    Map<String, String> metadata = Map.of();
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      boolean absent = json.nextToken() == JsonToken.VALUE_NULL;
      switch (field) {
        case "name" -> name = absent ? null : string(field);
        case "address" -> address = absent ? null : string(field);
        case "weight" -> weight = absent ? 1 : weight();
        case "metadata" -> metadata = absent ? Map.of() : metadata();
        case "leased" ->
            throw problem(
                "a leased entry belongs to its holder; use export, which leaves those out");
        default -> throw problem("\"" + field + "\" is none of name, address, weight and metadata");
      }
    }
    if (name == null || address == null) {
      throw problem("the entry has no \"" + (name == null ? "name" : "address") + "\"");
    }
    return Entry.of(name, address).withWeight(weight).withMetadata(metadata);
  }

  private String string(String field) throws IOException {
    if (json.currentToken() != JsonToken.VALUE_STRING) {
      throw problem("\"" + field + "\" must be a string, but is " + json.getText());
    }
    return json.getText();
  }

  private int weight() throws IOException {
    if (json.currentToken() == JsonToken.VALUE_STRING) {
      throw problem("\"weight\" must be a number without quotes, but is \"" + json.getText() + '"');
    }
    if (!json.currentToken().isNumeric() || json.getDoubleValue() != (int) json.getDoubleValue()) {
      throw problem("\"weight\" must be a whole number, but is " + json.getText());
    }
    return (int) json.getDoubleValue();
  }

  private Map<String, String> metadata() throws IOException {
    if (json.currentToken() != JsonToken.START_OBJECT) {
      throw problem("\"metadata\" must be an object, but is " + json.getText());
    }
    Map<String, String> metadata = new HashMap<>();
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      json.nextToken();
      metadata.put(key, string(key));
    }
    return metadata;
  }
}
