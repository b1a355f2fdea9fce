package dev.writ.internal.codec.jdk;

import static dev.writ.internal.codec.classes.ReadScope.charge;

import dev.writ.internal.base.Printable;
import dev.writ.internal.codec.bytes.Utf8;
import dev.writ.internal.codec.memory.Footprints;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Locale;

/** The names of zones, hosts and locales. They are short, since the JDK parses and caches them. */
final class Names {
  private static final int LONGEST = 255;

  private Names() {}

  static void write(DataOutput out, String name) throws IOException {
    Utf8.write(out, check(name));
  }

  static String read(DataInput in) throws IOException {
    return check(Utf8.read(in));
  }

  private static String check(String name) throws IOException {
    if (name.length() > LONGEST) {
      throw new IOException(
          "The name of a zone, currency, locale or host may have %d characters, but one has %d"
              .formatted(LONGEST, name.length()));
    }
    return name;
  }

  /** A language tag cannot hold all that the constructor takes, nor the other way round. */
  static void writeLocale(DataOutput out, Locale locale) throws IOException {
    String tag = locale.toLanguageTag();
    boolean isTag = Locale.forLanguageTag(tag).equals(locale);
    out.writeBoolean(isTag);
    if (isTag) {
      write(out, tag);
      return;
    }
    if (!new Locale(locale.getLanguage(), locale.getCountry(), locale.getVariant())
        .equals(locale)) {
      throw new IOException(
          "The Locale " + Printable.of(locale.toString()) + " would arrive as another");
    }
    write(out, locale.getLanguage());
    write(out, locale.getCountry());
    write(out, locale.getVariant());
  }

  static Locale readLocale(DataInput in) throws IOException {
    if (!in.readBoolean()) {
      return new Locale(read(in), read(in), read(in));
    }
    String tag = read(in);
    charge(in, (long) tag.length() * Footprints.STRING); // Extensions become strings in maps.
    Locale locale = Locale.forLanguageTag(tag);
    if (!locale.toLanguageTag().equals(tag)) { // The parser drops what it does not understand.
      throw new IllegalArgumentException(tag + " is not a language tag in its usual form");
    }
    return locale;
  }
}
