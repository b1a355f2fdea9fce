package dev.writ.command.json;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of the JDK's types that JSON shows as a string. */
final class TextForms {
  /** Throws if the text is no such value. */
  interface Parser<T> {
    T parse(String text) throws IOException;
  }

  /**
   * One row.
   *
   * @param expectation describes the text, for an error message
   */
  record Form<T>(Class<T> type, String expectation, Parser<T> parser, Function<T, String> printer) {
    String print(Object value) {
      return printer.apply(type.cast(value));
    }
  }

  private static final String BASE64 = "a string in Base64";

  @SuppressWarnings("JavaUtilDate")
  private static final Map<Class<?>, Form<?>> ALL =
      Stream.<Form<?>>of(
              form(String.class, "a string in double quotes", text -> text),
              form(Character.class, "a string of one character", TextForms::character),
              new Form<>(
                  byte[].class,
                  BASE64,
                  Base64.getDecoder()::decode,
                  Base64.getEncoder()::encodeToString),
              new Form<>(
                  ByteBuffer.class,
                  BASE64,
                  text -> ByteBuffer.wrap(Base64.getDecoder().decode(text)),
                  TextForms::base64),
              form(UUID.class, "a UUID", TextForms::uuid),
              form(Instant.class, "an instant such as \"2030-01-31T12:00:00Z\"", TimeText::instant),
              new Form<>(
                  Date.class,
                  "an instant in whole milliseconds, such as \"2030-01-31T12:00:00Z\"",
                  TimeText::date,
                  date -> Instant.ofEpochMilli(date.getTime()).toString()),
              time(Duration.class, "a duration such as \"PT1.5S\"", Duration::parse),
              time(Period.class, "a period such as \"P1Y2M3D\"", Period::parse),
              time(LocalDate.class, "a date such as \"2030-01-31\"", LocalDate::parse),
              time(LocalTime.class, "a time such as \"12:00:00\"", LocalTime::parse),
              time(
                  LocalDateTime.class,
                  "a time without an offset, such as \"2030-01-31T12:00:00\"",
                  LocalDateTime::parse),
              time(OffsetTime.class, "a time such as \"12:00:00+01:00\"", OffsetTime::parse),
              time(
                  OffsetDateTime.class,
                  "a time such as \"2030-01-31T12:00:00+01:00\"",
                  OffsetDateTime::parse),
              form(
                  ZonedDateTime.class,
                  "a time with its zone's offset, such as \"2030-01-31T12:00+01:00[Europe/Paris]\"",
                  TimeText::zoned),
              // It prints a year of five digits without the sign that it needs to read it.
              time(
                  YearMonth.class,
                  "a month such as \"2030-01\"",
                  text -> YearMonth.parse(text.replaceFirst("^(?=\\d{5})", "+"))),
              time(
                  MonthDay.class,
                  "a day such as \"--01-31\"",
                  text -> MonthDay.parse(text.startsWith("--") ? text : "--" + text)),
              form(ZoneId.class, "a zone such as \"Europe/Paris\"", ZoneId::of),
              form(ZoneOffset.class, "an offset such as \"+01:00\"", ZoneOffset::of),
              form(
                  Currency.class,
                  "a currency such as \"EUR\"",
                  text -> Currency.getInstance(text.toUpperCase(Locale.ROOT))),
              new Form<>(
                  Locale.class,
                  "a language tag such as \"en-US\"",
                  TextForms::locale,
                  TextForms::tag),
              form(URI.class, "a URI such as \"https://example.com/a\"", URI::create),
              host(InetAddress.class, "10.0.0.5"),
              host(Inet4Address.class, "10.0.0.5"),
              host(Inet6Address.class, "2001:db8::5"),
              new Form<>(
                  InetSocketAddress.class,
                  "a host and a port, such as \"10.0.0.5:9000\"",
                  AddressText::socket,
                  AddressText::format))
          .collect(toUnmodifiableMap(Form::type, form -> form));

  private TextForms() {}

  static @Nullable Form<?> of(Class<?> type) {
    return ALL.get(type);
  }

  private static <T> Form<T> form(Class<T> type, String expectation, Parser<T> parser) {
    return new Form<>(type, expectation, parser, String::valueOf);
  }

  private static <T> Form<T> time(Class<T> type, String expectation, Parser<T> ofIso) {
    return form(type, expectation, text -> ofIso.parse(TimeText.iso(text)));
  }

  private static <T extends InetAddress> Form<T> host(Class<T> type, String example) {
    return new Form<>(
        type,
        "an address in digits, such as \"" + example + "\"",
        text -> type.cast(AddressText.host(text)),
        AddressText::format);
  }

  private static Character character(String text) {
    checkArgument(text.length() == 1);
    return text.charAt(0);
  }

  private static String base64(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static UUID uuid(String text) {
    UUID id = UUID.fromString(text);
    checkArgument(id.toString().equalsIgnoreCase(text));
    return id;
  }

  /** Unlike {@code forLanguageTag}, the builder drops nothing that it does not understand. */
  private static Locale locale(String text) {
    return new Locale.Builder().setLanguageTag(text.replace('_', '-')).build();
  }

  private static String tag(Locale locale) {
    String tag = locale.toLanguageTag();
    return Locale.forLanguageTag(tag).equals(locale) ? tag : locale.toString();
  }
}
