package dev.writ.command.json;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.NumberInput;
import com.google.common.primitives.Primitives;
import dev.writ.command.json.JsonText.Numeral;
import dev.writ.command.json.TextForms.Form;
import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Year;
import java.util.AbstractList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The types that hold no others, most of which are one JSON string, number or boolean. Nothing is
 * rounded to an integer or cut.
 */
final class Scalars {
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  /** Other programs quote these, the first two so that JavaScript does not round them. */
  private static final Set<Class<?>> QUOTABLE =
      Set.of(BigDecimal.class, BigInteger.class, Year.class);

  /** How many digits an exponent may add to those that were written. */
  private static final int FREE_DIGITS = 400;

  private static final List<Numeral> BITS = List.of(new Numeral("0"), new Numeral("1"));

  private Scalars() {}

  static boolean covers(Class<?> type) {
    return type.isPrimitive()
        || type.isEnum()
        || type == byte[].class
        || (Types.isOfJdk(type)
            && !Optionals.covers(type)
            && !Types.isContainer(type)
            && !Types.needsTag(type));
  }

  static Object toJson(Object value, Class<?> declared) {
    Form<?> form = TextForms.of(declared);
    if (form != null) {
      return form.print(value);
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof Class<?> type) {
      return type.getName();
    } else if (value instanceof BitSet bits) {
      return listOf(bits);
    } else if (value instanceof Boolean) {
      return value;
    }
    String text = value.toString();
    boolean isNumber =
        value instanceof Year || (value instanceof Number && !NOT_FINITE.contains(text));
    return isNumber ? new Numeral(text) : text;
  }

  /** Returns null if the JSON is no value of this type. */
  static @Nullable Object fromJson(Object json, Class<?> declared) {
    Class<?> type = Primitives.wrap(declared);
    try {
      if (type == Boolean.class) {
        return json instanceof Boolean ? json : null;
      } else if (type == BitSet.class) {
        return json instanceof List<?> bits ? bitsOf(bits) : null;
      } else if (json instanceof Numeral number) {
        return isNumber(type) ? number(number.text(), type) : null;
      }
      return json instanceof String text ? text(text, type) : null;
    } catch (RuntimeException | IOException | ReflectiveOperationException malformed) {
      return null;
    }
  }

  private static boolean isNumber(Class<?> type) {
    return Number.class.isAssignableFrom(type) || type == Year.class;
  }

  private static @Nullable Object number(String text, Class<?> type)
      throws ReflectiveOperationException {
    return switch (type.getSimpleName()) {
      case "Byte" -> decimal(text).byteValueExact();
      case "Short" -> decimal(text).shortValueExact();
      case "Integer" -> decimal(text).intValueExact();
      case "Long" -> decimal(text).longValueExact();
      case "Float" -> Float.isFinite(Float.parseFloat(text)) ? Float.valueOf(text) : null;
      case "Double" -> Double.isFinite(Double.parseDouble(text)) ? Double.valueOf(text) : null;
      case "BigDecimal" -> decimal(text);
      case "BigInteger" -> integer(text);
      case "Year" -> Year.of(decimal(text).intValueExact());
      default -> parse(text, type);
    };
  }

  /** The JDK's parser takes quadratic time. */
  private static BigDecimal decimal(String text) {
    checkArgument(text.length() <= JsonText.LONGEST_NUMBER);
    return NumberInput.parseBigDecimal(text, /* useFastParser= */ true);
  }

  private static BigInteger integer(String text) {
    BigDecimal number = decimal(text);
    checkArgument(Math.abs((long) number.scale()) <= text.length() + FREE_DIGITS);
    return number.toBigIntegerExact();
  }

  private static @Nullable Object text(String text, Class<?> type)
      throws ReflectiveOperationException, IOException {
    Form<?> form = TextForms.of(type);
    if (form != null) {
      return form.parser().parse(text);
    } else if (type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .filter(constant -> toJson(constant, type).equals(text))
          .findFirst()
          .orElse(null);
    } else if (QUOTABLE.contains(type)) {
      return number(text, type);
    }
    return !isNumber(type) || NOT_FINITE.contains(text) ? parse(text, type) : null;
  }

  /** The JDK's value classes read their own {@code toString} by a parse method or a constructor. */
  private static Object parse(String text, Class<?> type) throws ReflectiveOperationException {
    Method parse;
    try {
      parse = type.getMethod("parse", CharSequence.class);
    } catch (NoSuchMethodException absent) {
      return type.getConstructor(String.class).newInstance(text);
    }
    return parse.invoke(null, text);
  }

  /** Bit by bit, because one large index would stand for 256 MiB. */
  private static List<Numeral> listOf(BitSet bits) {
    return new AbstractList<>() {
      @Override
      public Numeral get(int index) {
        return BITS.get(bits.get(index) ? 1 : 0);
      }

      @Override
      public int size() {
        return bits.length();
      }
    };
  }

  private static BitSet bitsOf(List<?> json) {
    BitSet bits = new BitSet();
    for (int i = 0; i < json.size(); i++) {
      checkArgument(BITS.contains(json.get(i)));
      bits.set(i, BITS.indexOf(json.get(i)) == 1);
    }
    return bits;
  }

  /** Describes the JSON that this type takes, for an error message. */
  static String expectation(Class<?> type) {
    Form<?> form = TextForms.of(Primitives.wrap(type));
    if (form != null) {
      return form.expectation();
    } else if (type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .map(constant -> (String) toJson(constant, type))
          .collect(joining(", ", "one of ", ""));
    }
    String name = Primitives.unwrap(type).getSimpleName();
    return switch (name) {
      case "boolean" -> "true or false";
      case "byte", "short", "int", "long" -> "a whole number in the range of " + name;
      case "float", "double" -> "a number in the range of " + name;
      case "BigDecimal" -> "a number such as 1234.50";
      case "BigInteger" -> "a whole number, with an exponent of at most " + FREE_DIGITS;
      case "Year" -> "a year such as 2030";
      case "BitSet" -> "an array of 0 and 1, lowest bit first";
      case "void" -> "null";
      default -> "a " + name;
    };
  }
}
