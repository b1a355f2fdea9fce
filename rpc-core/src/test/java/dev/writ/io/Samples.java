package dev.writ.io;

import static net.jqwik.api.Arbitraries.just;
import static net.jqwik.api.Arbitraries.oneOf;

import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Random descriptions of values, for {@link Family} to build. */
final class Samples {
  static final List<String> KEY_TYPES =
      List.of(
          "NullWritable",
          "BooleanWritable",
          "ByteWritable",
          "ShortWritable",
          "IntWritable",
          "LongWritable",
          "VIntWritable",
          "VLongWritable",
          "FloatWritable",
          "DoubleWritable",
          "Text",
          "Text.bytes",
          "BytesWritable",
          "MD5Hash");

  private static final List<String> PRIMITIVES =
      List.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

  private Samples() {}

  /** A type's name, and data for it. Containers hold others down to {@code depth}. */
  static Arbitrary<List<?>> values(int depth) {
    Arbitrary<List<?>> keys = Arbitraries.of(KEY_TYPES).flatMap(Samples::keys);
    if (depth == 0) {
      return keys;
    }
    Arbitrary<List<?>> inner = values(depth - 1);
    // Hadoop cannot find a key that is NaN, and takes -0.0 for 0.0.
    Arbitrary<List<?>> hashKeys = keys.filter(key -> !key.toString().matches(".*, (NaN|-0.0)]"));
    return oneOf(
        keys,
        named("MapWritable", few(pair(hashKeys, inner), 20)),
        named(
            "SortedMapWritable",
            Arbitraries.of(KEY_TYPES).flatMap(type -> few(pair(keys(type), inner), 6))),
        named(
            "ArrayPrimitiveWritable",
            Arbitraries.of(PRIMITIVES).flatMap(type -> named(type, few(data(type), 70)))),
        named("EnumSetWritable", named(DayOfWeek.class.getName(), few(data("day"), 5))),
        named("ObjectWritable", objects(inner)));
  }

  /** Arrays, which are read only where their element type is known. */
  static Arbitrary<List<?>> arrays() {
    // Hadoop cannot read a TwoDArrayWritable of NullWritable.
    Arbitrary<String> types =
        Arbitraries.of(KEY_TYPES).filter(type -> !type.matches("Text.bytes|NullWritable"));
    return oneOf(
        named("ArrayWritable", types.flatMap(type -> named(type, few(data(type), 70)))),
        named("TwoDArrayWritable", types.flatMap(type -> named(type, few(few(data(type), 4), 4)))));
  }

  /** A declared class's name, and data for it. */
  static Arbitrary<List<?>> objects(Arbitrary<List<?>> writables) {
    Arbitrary<?> anyChars =
        Arbitraries.strings()
            .withCharRange('\0', '\uffff')
            .withChars("a\ud800\udc00")
            .ofMaxLength(12)
            .injectNull(0.1);
    return oneOf(
        Arbitraries.of(PRIMITIVES).flatMap(type -> named(type, data(type))),
        named("java.lang.String", anyChars),
        named("[Ljava.lang.String;", few(anyChars, 4)),
        named("[[J", few(few(data("long"), 4).injectNull(0.1), 3)),
        named("[B", few(data("byte"), 70)),
        named("[D", few(data("double"), 4)),
        named(DayOfWeek.class.getName(), data("day").injectNull(0.1)),
        named("org.apache.hadoop.io.Writable", writables.injectNull(0.1)),
        named("[Lorg.apache.hadoop.io.Text;", few(keys("Text").injectNull(0.1), 3)));
  }

  static Arbitrary<List<?>> keys(String type) {
    return named(type, data(type));
  }

  /** Strings of every UTF-8 width, which often share a long start. */
  static Arbitrary<String> strings() {
    Arbitrary<String> points =
        Arbitraries.of(0, 0x61, 0x62, 0x7f, 0x80, 0x7ff, 0x800, 0xfffd, 0xffff, 0x10000, 0x10ffff)
            .map(Character::toString);
    return Combinators.combine(
            Arbitraries.of(0, 0, 0, 3, 7, 15, 31, 126, 254), points.list().ofMaxSize(5))
        .as((shared, rest) -> "k".repeat(shared) + String.join("", rest));
  }

  private static Arbitrary<?> data(String type) {
    return switch (type) {
      case "NullWritable" -> just(null);
      case "BooleanWritable", "boolean" -> Arbitraries.of(false, true);
      case "FloatWritable", "float" ->
          reals(numbers().map(n -> Float.intBitsToFloat(n.intValue())));
      case "DoubleWritable", "double" -> reals(numbers().map(Double::longBitsToDouble));
      case "char" -> Arbitraries.chars().map(String::valueOf);
      case "day" -> Arbitraries.of(DayOfWeek.class).map(DayOfWeek::name);
      case "Text" -> strings();
      case "Text.bytes", "BytesWritable" ->
          Combinators.combine(Arbitraries.integers().between(0, 40), hex(0, 9))
              .as((shared, rest) -> "90".repeat(shared) + rest);
      case "MD5Hash" ->
          Arbitraries.integers()
              .between(0, 16)
              .flatMap(n -> hex(n, n).map(rest -> "90".repeat(16 - n) + rest));
      default -> numbers();
    };
  }

  /** Numbers of every size, and the neighbours of each power of two. */
  static Arbitrary<Long> numbers() {
    return oneOf(
        Arbitraries.longs(),
        Arbitraries.longs().between(-130, 130),
        Combinators.combine(
                Arbitraries.integers().between(0, 63),
                Arbitraries.of(-1, 0, 1),
                Arbitraries.of(-1, 1))
            .as((bits, offset, sign) -> sign * (1L << bits) + offset));
  }

  private static Arbitrary<String> reals(Arbitrary<?> values) {
    return oneOf(
        values.map(String::valueOf),
        Arbitraries.of("NaN", "0.0", "-0.0", "-Infinity", "1.0", "-2.5"));
  }

  private static Arbitrary<String> hex(int least, int most) {
    return Arbitraries.bytes()
        .array(byte[].class)
        .ofMinSize(least)
        .ofMaxSize(most)
        .map(HexFormat.of()::formatHex);
  }

  private static Arbitrary<?> few(Arbitrary<?> elements, int most) {
    return elements.list().ofMaxSize(most);
  }

  private static Arbitrary<List<?>> named(String name, Arbitrary<?> data) {
    return data.map(value -> Arrays.asList(name, value));
  }

  static Arbitrary<List<?>> pair(Arbitrary<?> first, Arbitrary<?> second) {
    return Combinators.combine(first, second).as(Arrays::asList);
  }
}
