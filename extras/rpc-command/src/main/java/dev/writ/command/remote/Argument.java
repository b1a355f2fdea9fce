package dev.writ.command.remote;

import dev.writ.command.json.FromJson;
import dev.writ.command.json.JsonText;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** One argument of {@code writ call}: a JSON value, or the source of an {@code InputStream}. */
final class Argument {
  private static final String STANDARD_INPUT = "-";

  private final String typed;

  /** How a message names it. */
  private final String place;

  private boolean parsed;
  private @Nullable Object json;

  Argument(String typed, int number) {
    this.typed = typed;
    this.place = "argument " + number;
  }

  boolean namesSource() {
    return typed.startsWith("@") || typed.equals(STANDARD_INPUT);
  }

  InputStream open() throws IOException {
    try {
      return typed.equals(STANDARD_INPUT) ? System.in : new FileInputStream(typed.substring(1));
    } catch (FileNotFoundException e) {
      throw new IOException(
          place
              + ": cannot read "
              + e.getMessage()
              + ". Write text that begins with @ as '\"@...\"'.",
          e);
    }
  }

  /** Reads it once, and throws if it is not JSON. */
  void parse() throws IOException {
    if (!parsed && typed.startsWith("@")) {
      try (InputStream file = open()) {
        json = JsonText.parse(file, typed.substring(1));
      }
    } else if (!parsed) {
      json = JsonText.parseArgument(typed, place);
    }
    parsed = true;
  }

  @Nullable Object as(Type type, FromJson values) throws IOException {
    parse();
    return values.value(json, type, place);
  }

  /**
   * As {@link #as}, but takes a number or a boolean as text if only that fits. For use when there
   * is no other overload to choose.
   */
  @Nullable Object asOrAsText(Type type, FromJson values) throws IOException {
    try {
      return as(type, values);
    } catch (IllegalArgumentException unfit) {
      if (typed.startsWith("@") || !JsonText.isNumberOrBoolean(json)) {
        throw unfit;
      }
      try {
        return values.value(typed, type, place);
      } catch (IllegalArgumentException noTextEither) {
        throw unfit;
      }
    }
  }
}
