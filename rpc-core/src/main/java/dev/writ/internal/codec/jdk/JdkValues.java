package dev.writ.internal.codec.jdk;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.writ.internal.codec.bytes.Utf8;
import dev.writ.internal.codec.memory.Footprints;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's value classes that have no kind of their own on the wire. Each is described as a codec,
 * so a peer that lacks one can still skip its values, and can name it in an error.
 */
public final class JdkValues {
  private static final int SMALL = Footprints.object(0, 12);
  private static final int DATE_TIME = 3 * SMALL;
  private static final int ZONE = 3 * SMALL + Footprints.STRING;
  private static final int ADDRESS = 6 * SMALL;

  @SuppressWarnings("JavaUtilDate")
  private static final List<JdkValue<?>> ALL =
      List.of(
          new JdkValue<>(BigInteger.class, 0, Numbers::writeInteger, Numbers::readInteger),
          new JdkValue<>(BigDecimal.class, 2 * SMALL, Numbers::writeDecimal, Numbers::readDecimal),
          new JdkValue<>(BitSet.class, 2 * SMALL, Numbers::writeBits, Numbers::readBits),
          new JdkValue<>(LocalDate.class, SMALL, Times::writeDate, Times::readDate),
          new JdkValue<>(LocalTime.class, SMALL, Times::writeTime, Times::readTime),
          new JdkValue<>(LocalDateTime.class, DATE_TIME, Times::writeDateTime, Times::readDateTime),
          new JdkValue<>(ZoneOffset.class, ZONE, Times::writeOffset, Times::readOffset),
          new JdkValue<>(ZoneId.class, ZONE, Times::writeZone, Times::readZone),
          new JdkValue<>(
              OffsetTime.class,
              2 * SMALL + ZONE,
              (out, time) -> {
                Times.writeTime(out, time.toLocalTime());
                Times.writeOffset(out, time.getOffset());
              },
              in -> OffsetTime.of(Times.readTime(in), Times.readOffset(in))),
          new JdkValue<>(
              OffsetDateTime.class,
              SMALL + DATE_TIME + ZONE,
              (out, time) -> {
                Times.writeDateTime(out, time.toLocalDateTime());
                Times.writeOffset(out, time.getOffset());
              },
              in -> OffsetDateTime.of(Times.readDateTime(in), Times.readOffset(in))),
          new JdkValue<>(
              ZonedDateTime.class,
              SMALL + DATE_TIME + 2 * ZONE,
              (out, time) -> {
                Times.writeDateTime(out, time.toLocalDateTime());
                Times.writeOffset(out, time.getOffset());
                Times.writeZone(out, time.getZone());
              },
              // Strict, since other zone rules at the receiver would otherwise move the time.
              in ->
                  ZonedDateTime.ofStrict(
                      Times.readDateTime(in), Times.readOffset(in), Times.readZone(in))),
          new JdkValue<>(
              Year.class,
              SMALL,
              (out, year) -> out.writeInt(year.getValue()),
              in -> Year.of(in.readInt())),
          new JdkValue<>(
              YearMonth.class,
              SMALL,
              (out, month) -> {
                out.writeInt(month.getYear());
                out.writeByte(month.getMonthValue());
              },
              in -> YearMonth.of(in.readInt(), in.readByte())),
          new JdkValue<>(
              MonthDay.class,
              SMALL,
              (out, day) -> {
                out.writeByte(day.getMonthValue());
                out.writeByte(day.getDayOfMonth());
              },
              in -> MonthDay.of(in.readByte(), in.readByte())),
          new JdkValue<>(
              Period.class,
              SMALL,
              (out, period) -> {
                out.writeInt(period.getYears());
                out.writeInt(period.getMonths());
                out.writeInt(period.getDays());
              },
              in -> Period.of(in.readInt(), in.readInt(), in.readInt())),
          new JdkValue<>(
              Date.class,
              SMALL,
              (out, date) -> out.writeLong(date.getTime()),
              in -> new Date(in.readLong())),
          new JdkValue<>(
              Currency.class,
              0,
              (out, currency) -> Utf8.write(out, currency.getCurrencyCode()),
              in -> Currency.getInstance(Names.read(in))),
          new JdkValue<>(Locale.class, 16 * SMALL, Names::writeLocale, Names::readLocale),
          new JdkValue<>(URI.class, 12 * SMALL, Addresses::writeUri, Addresses::readUri),
          new JdkValue<>(InetAddress.class, ADDRESS, Addresses::writeHost, Addresses::readHost),
          new JdkValue<>(
              Inet4Address.class,
              ADDRESS,
              Addresses::writeHost,
              in -> Inet4Address.class.cast(Addresses.readHost(in))),
          new JdkValue<>(
              Inet6Address.class,
              ADDRESS,
              Addresses::writeHost,
              in -> Inet6Address.class.cast(Addresses.readHost(in))),
          new JdkValue<>(
              InetSocketAddress.class,
              2 * SMALL + ADDRESS,
              Addresses::writeSocket,
              Addresses::readSocket));

  private static final Map<Class<?>, JdkValue<?>> BY_CLASS =
      ALL.stream().collect(toUnmodifiableMap(JdkValue::type, value -> value));
  private static final Map<String, JdkValue<?>> BY_NAME =
      ALL.stream().collect(toUnmodifiableMap(JdkValue::wireName, value -> value));

  private JdkValues() {}

  public static List<JdkValue<?>> all() {
    return ALL;
  }

  public static @Nullable JdkValue<?> of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  /** The row that has this {@link JdkValue#wireName}, if any. */
  public static @Nullable JdkValue<?> named(String wireName) {
    return BY_NAME.get(wireName);
  }
}
