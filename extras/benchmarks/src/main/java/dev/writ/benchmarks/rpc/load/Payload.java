package dev.writ.benchmarks.rpc.load;

import dev.writ.benchmarks.rpc.load.Order.Priority;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a call carries. Calls take turns among several samples, so that a crossed reply shows. */
public enum Payload {
  SMALL(Shape.SMALL, 1024),
  RECORD(Shape.ORDER, 1024),
  LIST(Shape.ORDERS, 16),
  PURCHASE(Shape.PURCHASE, 256),
  KIB_64(Shape.BYTES, 4),
  MIB_1(Shape.BYTES, 2),
  MIB_32(Shape.BYTES, 2),
  SHORT_STRINGS(Shape.STRINGS, 16),
  NESTED_MAPS(Shape.MAPS, 16),
  LONG_ARRAY(Shape.LONGS, 16),
  NON_ASCII(Shape.SMALL, 16);

  private static final String ASCII = "abcdefghijklmnopqrstuvwxyz0123456789";
  private static final String MIXED_SCRIPTS = "abc éüßøñ αβγδ жзий 東京都市 한글";

  private final Shape shape;
  private final int sampleCount;

  Payload(Shape shape, int sampleCount) {
    this.shape = shape;
    this.sampleCount = sampleCount;
  }

  public Shape shape() {
    return shape;
  }

  /** The same values in every JVM. */
  public List<Object> samples() {
    Random random = new Random(name().hashCode());
    return listOf(sampleCount, () -> sample(random));
  }

  private Object sample(Random random) {
    return switch (this) {
      case SMALL -> new Small(text(random, ASCII, 32), random.nextLong());
      case RECORD -> order(random);
      case LIST -> listOf(100, () -> order(random));
      case PURCHASE -> purchase(random);
      case KIB_64 -> bytes(random, 64 << 10);
      case MIB_1 -> bytes(random, 1 << 20);
      case MIB_32 -> bytes(random, 32 << 20);
      case SHORT_STRINGS -> listOf(1000, () -> text(random, ASCII, random.nextInt(3, 13)));
      case NESTED_MAPS -> mapOf(random, () -> mapOf(random, random::nextLong));
      case LONG_ARRAY -> random.longs(1000).toArray();
      case NON_ASCII -> new Small(text(random, MIXED_SCRIPTS, 1000), random.nextLong());
    };
  }

  private static Order order(Random random) {
    return new Order(
        random.nextLong(1_000_000_000),
        text(random, ASCII, 12),
        text(random, ASCII, 20),
        random.nextInt(1, 100),
        random.nextDouble(1000),
        random.nextFloat(50),
        random.nextBoolean(),
        1_700_000_000_000L + random.nextInt(),
        Priority.ALL.get(random.nextInt(Priority.ALL.size())),
        random.nextInt(10_000));
  }

  private static Purchase purchase(Random random) {
    Supplier<LocalDate> date = () -> LocalDate.ofEpochDay(random.nextInt(20_000, 22_000));
    Supplier<BigDecimal> amount = () -> BigDecimal.valueOf(random.nextInt(1_000_000), 2);
    return new Purchase(
        random.nextLong(1_000_000_000),
        text(random, ASCII, 12),
        date.get(),
        date.get(),
        amount.get(),
        listOf(
            10,
            () ->
                Line.of(
                    text(random, ASCII, 20), random.nextInt(1, 100), amount.get(), date.get())));
  }

  private static String text(Random random, String alphabet, int length) {
    char[] text = new char[length];
    for (int i = 0; i < length; i++) {
      text[i] = alphabet.charAt(random.nextInt(alphabet.length()));
    }
    return new String(text);
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static <T> List<T> listOf(int size, Supplier<T> element) {
    return Stream.generate(element).limit(size).toList();
  }

  private static <T> Map<String, T> mapOf(Random random, Supplier<T> value) {
    Map<String, T> map = new HashMap<>();
    while (map.size() < 10) {
      map.put(text(random, ASCII, 8), value.get());
    }
    return map;
  }
}
