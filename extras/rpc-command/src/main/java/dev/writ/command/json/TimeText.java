package dev.writ.command.json;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as people and other programs write them. A missing offset is never guessed. */
final class TimeText {
  private static final Pattern TIME =
      Pattern.compile(
          "(?:(?<date>[+-]?\\d++-\\d\\d-\\d\\d)(?:T| ++))?"
              + "(?<hour>\\d\\d?)(?<minute>:\\d\\d)(?<second>:\\d\\d(?:[.,]\\d++)?)?"
              + " *+(?<offset>Z|UTC|GMT|[+-][\\d:]++)? *+(?<zone>\\[[^]]*+])?",
          Pattern.CASE_INSENSITIVE);

  private TimeText() {}

  /** The form that {@code java.time} parses, for such as {@code 2030-01-31 9:00 +0000}. */
  static String iso(String typed) {
    Matcher time = TIME.matcher(typed.strip());
    if (!time.matches()) {
      return typed.strip();
    }
    String offset = requireNonNullElse(time.group("offset"), "").toUpperCase(Locale.ROOT);
    return (time.group("date") == null ? "" : time.group("date") + "T")
        + (time.group("hour").length() == 1 ? "0" : "")
        + time.group("hour")
        + time.group("minute")
        + requireNonNullElse(time.group("second"), ":00").replace(',', '.')
        + (offset.isEmpty() ? "" : ZoneOffset.of(offset.replaceFirst("UTC|GMT", "Z")).getId())
        + requireNonNullElse(time.group("zone"), "");
  }

  static Instant instant(String typed) {
    return Instant.parse(iso(typed));
  }

  @SuppressWarnings("JavaUtilDate")
  static Date date(String typed) {
    Instant instant = instant(typed);
    Date date = Date.from(instant);
    checkArgument(date.toInstant().equals(instant), "finer than a millisecond");
    return date;
  }

  /** The JDK's parser would move a time whose offset the zone does not have then. */
  static ZonedDateTime zoned(String typed) {
    String text = iso(typed);
    int bracket = text.indexOf('[');
    OffsetDateTime given = OffsetDateTime.parse(bracket < 0 ? text : text.substring(0, bracket));
    LocalDateTime local = given.toLocalDateTime();
    return ZonedDateTime.ofStrict(local, given.getOffset(), ZonedDateTime.parse(text).getZone());
  }
}
