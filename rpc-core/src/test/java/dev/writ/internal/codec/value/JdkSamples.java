package dev.writ.internal.codec.value;

import static java.util.Map.entry;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Instant;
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
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** For each of the JDK's value classes, its extremes and then seeded random values. */
@SuppressWarnings({"JavaUtilDate", "JavaPeriodGetDays"})
public final class JdkSamples {
  private static final int RANDOM = 100;
  private static final List<String> ZONES = ZoneId.getAvailableZoneIds().stream().sorted().toList();

  private final Random random = new Random(18);

  private JdkSamples() {}

  public static Map<Class<?>, List<Object>> all() {
    return new JdkSamples().make();
  }

  private Map<Class<?>, List<Object>> make() {
    BigInteger largest = BigInteger.ONE.shiftLeft((64 << 13) - 1);
    ZonedDateTime repeated = ZonedDateTime.parse("2026-10-25T02:30+02:00[Europe/Berlin]");
    return Map.ofEntries(
        row(
            BigInteger.class,
            this::integer,
            BigInteger.ZERO,
            BigInteger.valueOf(Long.MIN_VALUE),
            BigInteger.valueOf(Long.MAX_VALUE),
            BigInteger.ONE.shiftLeft(63),
            largest.negate(),
            largest.subtract(BigInteger.ONE)),
        row(
            BigDecimal.class,
            () -> new BigDecimal(integer(), random.nextInt(-40, 40)),
            new BigDecimal("0.00"),
            new BigDecimal("1.50"),
            new BigDecimal("1E+10000"),
            new BigDecimal("-1E-10000"),
            new BigDecimal(BigInteger.ONE.shiftLeft(959).negate(), 10_000),
            new BigDecimal(Float.MIN_VALUE),
            BigDecimal.valueOf(Long.MIN_VALUE, 2)),
        row(BitSet.class, () -> BitSet.valueOf(bytes(random.nextInt(300))), new BitSet()),
        row(LocalDate.class, this::date, LocalDate.MIN, LocalDate.MAX, LocalDate.of(2024, 2, 29)),
        row(LocalTime.class, this::time, LocalTime.MIN, LocalTime.MAX),
        row(LocalDateTime.class, () -> date().atTime(time()), LocalDateTime.MIN, LocalDateTime.MAX),
        row(ZoneOffset.class, this::offset, ZoneOffset.MIN, ZoneOffset.MAX, ZoneOffset.UTC),
        row(ZoneId.class, this::zone, ZoneOffset.UTC, ZoneId.of("UTC"), ZoneId.of("GMT-01:02:03")),
        row(OffsetTime.class, () -> time().atOffset(offset()), OffsetTime.MIN, OffsetTime.MAX),
        row(
            OffsetDateTime.class,
            () -> date().atTime(time()).atOffset(offset()),
            OffsetDateTime.MIN,
            OffsetDateTime.MAX),
        row(
            ZonedDateTime.class,
            () -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(1 << 29)).atZone(zone()),
            repeated,
            repeated.withLaterOffsetAtOverlap(),
            LocalDateTime.MIN.atZone(repeated.getZone()),
            LocalDateTime.MAX.atZone(repeated.getZone())),
        row(Year.class, () -> Year.from(date()), Year.of(Year.MIN_VALUE), Year.of(Year.MAX_VALUE)),
        row(
            YearMonth.class,
            () -> YearMonth.from(date()),
            YearMonth.from(LocalDate.MIN),
            YearMonth.from(LocalDate.MAX)),
        row(MonthDay.class, () -> MonthDay.from(date()), MonthDay.of(2, 29), MonthDay.of(12, 31)),
        row(
            Period.class,
            () -> Period.of(random.nextInt(), random.nextInt(), random.nextInt()),
            Period.ZERO,
            Period.of(Integer.MIN_VALUE, Integer.MAX_VALUE, -1)),
        row(
            Date.class,
            () -> new Date(random.nextLong()),
            new Date(Long.MIN_VALUE),
            new Date(Long.MAX_VALUE)),
        entry(Currency.class, List.copyOf(Currency.getAvailableCurrencies())),
        entry(Locale.class, locales()),
        row(
            URI.class,
            () -> URI.create("x://h" + random.nextInt(99) + "/" + random.nextInt() + "?q#f"),
            URI.create(""),
            URI.create("mailto:a@b"),
            URI.create("../a%2Fb/\u00e9"),
            URI.create("HTTP://u:p@[::1]:80/a/../b?")),
        row(InetAddress.class, () -> random.nextBoolean() ? v4(null) : v6(-1), v4("a.invalid")),
        row(Inet4Address.class, () -> v4(null), v4("odd/name%1")),
        row(Inet6Address.class, () -> v6(random.nextInt(-1, 3)), v6(new byte[16], -1), mapped()),
        row(
            InetSocketAddress.class,
            () -> new InetSocketAddress(v4(null), random.nextInt(1 << 16)),
            new InetSocketAddress(v6(7), 65_535),
            InetSocketAddress.createUnresolved("localhost", 0)));
  }

  private static <T> Map.Entry<Class<?>, List<Object>> row(
      Class<T> type, Supplier<T> any, Object... extremes) {
    return entry(
        type, Stream.concat(Stream.of(extremes), Stream.generate(any).limit(RANDOM)).toList());
  }

  private static List<Object> locales() {
    List<Object> locales = new ArrayList<>(List.of(Locale.getAvailableLocales()));
    locales.add(new Locale("not a language", "nowhere", "x y"));
    locales.add(Locale.forLanguageTag("de-Latn-CH-1996-u-co-phonebk-x-private"));
    return locales;
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private BigInteger integer() {
    return new BigInteger(bytes(random.nextInt(1, 20)));
  }

  private LocalDate date() {
    long most = random.nextBoolean() ? 800 : LocalDate.MAX.toEpochDay();
    return LocalDate.ofEpochDay(random.nextLong(-most, most));
  }

  private LocalTime time() {
    return LocalTime.ofNanoOfDay(random.nextLong(LocalTime.MAX.toNanoOfDay()));
  }

  private ZoneOffset offset() {
    return ZoneOffset.ofTotalSeconds(random.nextInt(-18 * 3600, 18 * 3600));
  }

  private ZoneId zone() {
    return ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
  }

  private Inet4Address v4(String name) {
    try {
      return (Inet4Address) InetAddress.getByAddress(name, bytes(4));
    } catch (UnknownHostException e) {
      throw new AssertionError(e);
    }
  }

  private Inet6Address v6(int scope) {
    return v6(bytes(16), scope);
  }

  private static Inet6Address v6(byte[] address, int scope) {
    try {
      return Inet6Address.getByAddress(null, address, scope);
    } catch (UnknownHostException e) {
      throw new AssertionError(e);
    }
  }

  /** Most of the JDK's factories would turn this into an IPv4 address. */
  private static Inet6Address mapped() {
    return v6(new byte[] {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, 127, 0, 0, 1}, -1);
  }
}
