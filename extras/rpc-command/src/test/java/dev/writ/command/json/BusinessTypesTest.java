package dev.writ.command.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Field;
import com.google.protobuf.Struct;
import dev.writ.command.Result;
import dev.writ.internal.codec.jdk.JdkValues;
import dev.writ.io.Codec;
import dev.writ.rpc.Added;
import dev.writ.rpc.Protocol;
import dev.writ.rpc.UseCodec;
import dev.writ.testkit.LocalServer;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BusinessTypesTest {
  static class Entity<K> {
    K id;
  }

  static class Invoice extends Entity<Long> {
    LocalDate due;
    @Added ImmutableList<Line> lines = ImmutableList.of();
  }

  static final class Line {
    private final BigDecimal price;

    Line(BigDecimal price) {
      this.price = price;
    }

    BigDecimal price() {
      return price;
    }
  }

  record Containers(
      Iterable<Integer> any,
      ArrayDeque<String> queue,
      SortedSet<BigDecimal> sorted,
      EnumSet<DayOfWeek> days,
      EnumMap<DayOfWeek, OptionalInt> hours,
      ImmutableSortedMap<LocalDate, OptionalLong> byDate,
      OptionalDouble rate) {}

  @UseCodec(Cents.class)
  public record Money(long cents) {}

  static final class Cents implements Codec<Money> {
    @Override
    public void write(Money value, DataOutput out) throws IOException {
      out.writeLong(value.cents());
    }

    @Override
    public Money read(DataInput in) throws IOException {
      return new Money(in.readLong());
    }
  }

  static final class Counters implements Codec<AtomicInteger> {
    @Override
    public void write(AtomicInteger value, DataOutput out) throws IOException {
      out.writeInt(value.get());
    }

    @Override
    public AtomicInteger read(DataInput in) throws IOException {
      return new AtomicInteger(in.readInt());
    }
  }

  record Tally(AtomicInteger count) {}

  record Page<T>(List<T> items) {}

  /** Each method returns its argument. Only the server has the codec that {@code tally} needs. */
  @Protocol(name = "test.Echo")
  interface Echo {
    Invoice invoice(Invoice value);

    Containers containers(Containers value);

    BigInteger integer(BigInteger value);

    InetSocketAddress socket(InetSocketAddress value);

    Money money(Money value);

    Field field(Field value);

    Struct struct(Struct value);

    UninterpretedOption option(UninterpretedOption value);

    Page<String> page(Page<String> value);

    Page<Tally> tally(Page<Tally> value);
  }

  @RegisterExtension
  static final LocalServer SERVER =
      LocalServer.of(
          server ->
              server
                  .codec(AtomicInteger.class, new Counters())
                  .serve(
                      Echo.class,
                      (Echo)
                          Proxy.newProxyInstance(
                              Echo.class.getClassLoader(),
                              new Class<?>[] {Echo.class},
                              (proxy, method, given) -> given[0])));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          invoice    | {"id":7,"due":"2030-01-31","lines":[{"price":1.50}]}
          containers | {"any":[1],"queue":["a"],"sorted":[1.0,2],"days":["MONDAY"],"hours":{"FRIDAY":8},"byDate":{"2030-01-31":null},"rate":0.5}
          socket     | "db.invalid:80"
          money      | {"cents":5}
          page       | {"items":["a"]}
          field      | {"kind":"TYPE_BOOL","number":3,"type_url":"u","options":[{"name":"n"}]}
          struct     | {"fields":{"a":{"list_value":{"values":[{"number_value":1.5},{"bool_value":false}]}}}}
          option     | {"positive_int_value":18446744073709551615,"string_value":"AQI="}
          """)
  void valuesComeBackWithAndWithoutTheInterface(String method, String json) {
    assertThat(call("Echo." + method, json)).isEqualTo(new Result(0, json + "\n", ""));
    assertThat(call("Echo." + method, json, "-cp", ".")).isEqualTo(new Result(0, json + "\n", ""));
  }

  @Test
  void theLargestNumberComesBack() {
    String digits = BigInteger.TWO.pow(8 * 65_536 - 2).toString();

    assertThat(call("Echo.integer", digits).out()).isEqualTo(digits + "\n");
  }

  @Test
  void protobufsOwnJsonIsAccepted() {
    assertThat(call("Echo.option", "{\"negativeIntValue\":\"-5\"}").out())
        .isEqualTo("{\"negative_int_value\":-5}\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          invoice    | {"lines":[{}]}      | argument 1.lines[0]: "price" is missing
          invoice    | {"lines":[null]}    | argument 1.lines: cannot make a ImmutableList
          containers | {"any":[],"queue":[],"sorted":[1.0,1.00]} | argument 1.sorted: two elements are equal
          field      | {"kind":"BOOL"}     | argument 1.kind: expected one of [TYPE_UNKNOWN,
          field      | {"memoizedSize":1}  | there is no "memoizedSize", only [kind, cardinality,
          struct     | {"fields":{"a":{"bool_value":true,"string_value":""}}} | another of its oneof
          option     | {"positive_int_value":-1} | the range of uint64
          option     | {"name":[{}]}       | missing required fields
          tally      | {"items":[]}        | AtomicInteger cannot be sent
          """)
  void whatDoesNotFitIsRefused(String method, String json, String message) {
    Result result = call("Echo." + method, json, "-cp", ".");

    assertThat(result.err()).contains(message);
    assertThat(result.code()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BigDecimal        | 1.50                                   |
          BigDecimal        | 1E+999999999                           |
          BigDecimal        | "12.50"                                | 12.50
          BigDecimal        | "1,250.00"                             | refused
          BigInteger        | 1e3                                    | 1000
          BigInteger        | 1.5                                    | refused
          BigInteger        | 1e999999999                            | refused
          BigInteger        | 1e-999999999                           | refused
          BitSet            | [0,1,1]                                |
          BitSet            | [2147483646]                           | refused
          LocalDate         | "+999999999-12-31"                     |
          LocalDate         | "01/02/2030"                           | refused
          LocalDate         | "2030-02-30"                           | refused
          LocalTime         | "9:30"                                 | "09:30"
          LocalDateTime     | " 2030-01-31 12:00:00,5"               | "2030-01-31T12:00:00.500"
          LocalDateTime     | "2030-01-31 12:00Z"                    | refused
          OffsetTime        | "12:00 +0530"                          | "12:00+05:30"
          OffsetDateTime    | "2030-01-31 12:00:00-08"               | "2030-01-31T12:00-08:00"
          ZonedDateTime     | "2030-10-27T02:30+01:00[Europe/Paris]" |
          ZonedDateTime     | "2030-10-27T02:30+02:00[Europe/Paris]" |
          ZonedDateTime     | "2030-01-31T12:00+02:00[Europe/Paris]" | refused
          Date              | "2030-01-31 12:00:00+0000"             | "2030-01-31T12:00:00Z"
          Date              | "2030-01-31t13:00+01:00"               | "2030-01-31T12:00:00Z"
          Date              | "2030-01-31 12:00:00 UTC"              | "2030-01-31T12:00:00Z"
          Date              | "2030-01-31 12:00:00"                  | refused
          Date              | "2030-01-31T12:00:00.0001Z"            | refused
          Year              | "5"                                    | 5
          YearMonth         | "10000-01"                             |
          MonthDay          | "02-29"                                | "--02-29"
          Period            | "P1Y-2M3D"                             |
          ZoneId            | "Europe/Paris"                         |
          ZoneOffset        | "+0000"                                | "Z"
          Currency          | "EUR"                                  |
          Locale            | "en_US"                                | "en-US"
          Locale            | "en US"                                | refused
          URI               | "https://a.invalid/b?c#d"              |
          InetAddress       | "db.invalid/10.0.0.5"                  |
          InetAddress       | "localhost"                            | refused
          Inet4Address      | "::1"                                  | refused
          Inet6Address      | "fe80::1%77"                           |
          Inet6Address      | "::ffff:102:304"                       |
          InetSocketAddress | "db.invalid/[::1]:80"                  |
          InetSocketAddress | "10.0.0.5"                             | refused
          """)
  void eachOfTheJdksValuesHasItsForm(String name, String typed, String shown) throws IOException {
    Class<?> type = JdkValues.named("built-in." + name).type();
    Object value = Scalars.fromJson(JsonText.parseArgument(typed, name), type);

    assertThat(value == null ? "refused" : JsonText.format(ToJson.of(value, type)))
        .isEqualTo(shown == null ? typed : shown);
  }

  @Test
  void noValueOfTheJdkLacksAForm() {
    assertThat(JdkValues.all())
        .noneMatch(
            value -> Scalars.expectation(value.type()).equals("a " + value.type().getSimpleName()));
  }

  private static Result call(String... rest) {
    return Result.call(SERVER.target(), rest);
  }
}
