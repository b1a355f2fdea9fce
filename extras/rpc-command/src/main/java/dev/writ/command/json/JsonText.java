package dev.writ.command.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.writ.internal.base.Printable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON text to and from trees of maps, lists, strings, booleans, {@link Numeral}s and nulls. */
public final class JsonText {
  /** Enough for the largest number that the wire takes. */
  static final int LONGEST_NUMBER = 160_000;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(LONGEST_NUMBER)
                  .build())
          .build();

  /** A number, kept as text so that it loses no digits before its Java type is known. */
  record Numeral(String text) {}

  /** Takes the values of a sequence as they are read. */
  public interface Sink {
    void accept(@Nullable Object tree) throws InterruptedException;
  }

  private JsonText() {}

  /** Reads a command-line argument. Text that does not begin like JSON is a string. */
  public static @Nullable Object parseArgument(String text, String place) throws IOException {
    try (JsonParser parser = JSON.createParser(text)) {
      return onlyValue(parser);
    } catch (JsonProcessingException e) {
      if (text.stripLeading().matches("(?s)[\\[{\"].*")) {
        throw notJson(place, e);
      }
      return text;
    }
  }

  public static boolean isNumberOrBoolean(@Nullable Object tree) {
    return tree instanceof Numeral || tree instanceof Boolean;
  }

  /** Reads the one value in a file. */
  public static @Nullable Object parse(InputStream in, String place) throws IOException {
    try (JsonParser parser = JSON.createParser(in)) {
      return onlyValue(parser);
    } catch (JsonProcessingException e) {
      throw notJson(place, e);
    }
  }

  /** Reads values until the input ends, and never waits for more than the next one needs. */
  public static void parseEach(InputStream in, String place, Sink sink)
      throws IOException, InterruptedException {
    // Jackson would wait for four bytes to detect the encoding.
    BufferedReader text = new BufferedReader(new InputStreamReader(in, UTF_8.newDecoder()));
    try (JsonParser parser = JSON.createParser(text)) {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      while (parser.nextToken() != null) {
        sink.accept(tree(parser));
      }
    } catch (JsonProcessingException e) {
      throw notJson(place, e);
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(place + " is not in UTF-8", e);
    }
  }

  private static @Nullable Object onlyValue(JsonParser parser) throws IOException {
    if (parser.nextToken() == null) {
      throw new JsonParseException(parser, "it is empty");
    }
    Object tree = tree(parser);
    if (parser.nextToken() != null) {
      throw new JsonParseException(parser, "more follows the first value");
    }
    return tree;
  }

  private static IllegalArgumentException notJson(String place, JsonProcessingException e) {
    String line =
        e.getLocation() == null
            ? ""
            : " at line "
                + e.getLocation().getLineNr()
                + ", column "
                + e.getLocation().getColumnNr();
    String problem = e.getOriginalMessage().replaceFirst(" \\([^()]*\\[Source: .*", "");
    return new IllegalArgumentException(place + " is not JSON" + line + ": " + problem, e);
  }

  private static @Nullable Object tree(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
          parser.nextToken();
          fields.put(name, tree(parser));
        }
        yield fields;
      }
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(tree(parser));
        }
        yield items;
      }
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Numeral(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> null;
    };
  }

  /** One line, in which every character that a terminal could act on is escaped. */
  public static String format(@Nullable Object tree) {
    return Printable.whole(compact(tree));
  }

  /** One line, with only the escapes that JSON demands. */
  public static String compact(@Nullable Object tree) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      write(tree, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(@Nullable Object tree, JsonGenerator json) throws IOException {
    if (tree instanceof Map<?, ?> fields) {
      json.writeStartObject();
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        json.writeFieldName((String) field.getKey());
        write(field.getValue(), json);
      }
      json.writeEndObject();
    } else if (tree instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(item, json);
      }
      json.writeEndArray();
    } else if (tree instanceof Numeral number) {
      json.writeNumber(number.text);
    } else {
      json.writeObject(tree);
    }
  }
}
