package dev.writ.internal.codec.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.common.reflect.TypeToken;
import dev.writ.internal.codec.jdk.JdkValue;
import dev.writ.internal.codec.jdk.JdkValues;
import dev.writ.internal.codec.memory.Footprints;
import dev.writ.io.Codec;
import dev.writ.io.DataInputBuffer;
import dev.writ.io.DataOutputBuffer;
import dev.writ.io.RawComparator;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JdkValuesTest {
  private static final Map<Class<?>, List<Object>> SAMPLES = JdkSamples.all();

  static Stream<Class<?>> types() {
    return JdkValues.all().stream().map(JdkValue::type);
  }

  @ParameterizedTest
  @MethodSource("types")
  void everyValueArrivesExactly(Class<?> type) throws IOException {
    Peer peer = Peer.of(type);
    for (Object value : SAMPLES.get(type)) {
      Object echoed = peer.echo(value);
      assertThat(echoed).isEqualTo(value).hasSameClassAs(value);
      if (!(value instanceof Number)) { // Their equals sees all, and printing the largest is slow.
        assertThat(echoed).hasToString(value.toString());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  @SuppressWarnings("unchecked")
  void aDerivedCodecKeepsTheValuesAndTheirNaturalOrder(Class<Object> type) throws IOException {
    Codec<Object> codec = Codec.of(type);
    List<Object> values = SAMPLES.get(type);
    for (Object value : values) {
      assertThat(codec.read(new DataInputBuffer(bytesOf(codec, value)))).isEqualTo(value);
    }
    if (!Comparable.class.isAssignableFrom(type)) {
      assertThatExceptionOfType(UnsupportedOperationException.class).isThrownBy(codec::comparator);
      return;
    }
    RawComparator<Object> order = codec.comparator();
    for (int i = 0; i < values.size(); i++) {
      Object left = values.get(i);
      Object right = values.get(i * 7 % values.size());
      byte[] a = bytesOf(codec, left);
      byte[] b = bytesOf(codec, right);
      assertThat(Integer.signum(((Comparable<Object>) left).compareTo(right)))
          .isEqualTo(Integer.signum(order.compare(left, right)))
          .isEqualTo(Integer.signum(order.compare(a, 0, a.length, b, 0, b.length)));
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void eachValueCountsInTheDecodingBudget(Class<?> type) throws IOException {
    Object[] values = (Object[]) Array.newInstance(type, 100);
    Object sample = SAMPLES.get(type).get(SAMPLES.get(type).size() - 1);
    Arrays.fill(values, sample);
    assertThat(Peer.of(values.getClass()).chargeFor(values))
        .isGreaterThanOrEqualTo(100L * Footprints.shallow(sample.getClass()));
  }

  private static byte[] bytesOf(Codec<Object> codec, Object value) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    codec.write(value, out);
    return out.toByteArray();
  }

  @Test
  void theExampleOfTheSpecificationHolds() throws IOException {
    Peer peer = Peer.of(BigDecimal.class);
    assertThat(new String(peer.tuple.description(), StandardCharsets.US_ASCII))
        .isEqualTo("\0\1\25\23built-in.BigDecimal");
    assertThat(peer.write(new BigDecimal("12.50")))
        .asHexString()
        .isEqualTo("01" + "00000004" + "02" + "0204E2");
  }

  @Test
  void aReceiverWithoutTheFieldSkipsIt() throws IOException {
    record Priced(BigDecimal price, ZonedDateTime at, String name) {}
    record Named(String name) {}
    Priced priced = new Priced(BigDecimal.TEN, ZonedDateTime.parse("2027-01-04T00:00Z"), "tea");
    assertThat(Peer.of(Priced.class).send(priced, Peer.of(Named.class)))
        .isEqualTo(new Named("tea"));
  }

  @Test
  void primitiveOptionalsAreThoseOfTheirBoxes() throws IOException {
    for (Object value :
        List.of(
            OptionalInt.empty(),
            OptionalInt.of(Integer.MIN_VALUE),
            OptionalLong.empty(),
            OptionalLong.of(Long.MAX_VALUE),
            OptionalDouble.empty(),
            OptionalDouble.of(-0.0),
            OptionalDouble.of(Double.NaN))) {
      assertThat(Peer.of(value.getClass()).echo(value)).isEqualTo(value);
    }
    Peer boxed = Peer.of(new TypeToken<Optional<Integer>>() {});
    assertThat(boxed.send(Optional.of(3), Peer.of(OptionalLong.class)))
        .isEqualTo(OptionalLong.of(3));
  }

  @Test
  void aNumberThatWouldCostMoreThanItsBytesIsNeitherWrittenNorRead() {
    Peer decimals = Peer.of(BigDecimal.class);
    for (int scale : new int[] {10_001, -10_001, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
      assertThatIOException()
          .isThrownBy(() -> decimals.write(BigDecimal.valueOf(1, scale)))
          .withMessageStartingWith("A BigDecimal has the scale " + scale);
    }
    assertThatIOException()
        .isThrownBy(() -> decimals.read(hex("01 00000007 8c7fffffff 0101")))
        .withMessageStartingWith("A BigDecimal has the scale 2147483647");

    BigInteger tooLong = BigInteger.ONE.shiftLeft(959);
    assertThatIOException()
        .isThrownBy(() -> decimals.write(new BigDecimal(tooLong)))
        .withMessageEndingWith("these take 121");
    assertThatIOException()
        .isThrownBy(() -> decimals.read(hex("01 00000002 00 79")))
        .withMessageEndingWith("these take 121");
    assertThatIOException().isThrownBy(() -> Peer.of(BigInteger.class).send(tooLong, decimals));

    Peer integers = Peer.of(BigInteger.class);
    assertThatIOException()
        .isThrownBy(() -> integers.write(BigInteger.ONE.shiftLeft(64 << 13)))
        .withMessage(
            "The digits of such a number may take from 1 to 65536 bytes, but these take 65537");
    assertThatIOException()
        .isThrownBy(() -> integers.read(hex("01 00010005 8d010001")))
        .withMessageEndingWith("these take 65537");
  }

  @Test
  void whatWouldArriveAsSomethingElseIsRefused() {
    assertThatIOException()
        .isThrownBy(() -> Peer.of(Date.class).write(new Timestamp(1)))
        .withMessageStartingWith("A java.sql.Timestamp would arrive as a plain java.util.Date.");
    URI colonFirst = URI.create("/x/").relativize(URI.create("/x/a:b"));
    assertThatIOException()
        .isThrownBy(() -> Peer.of(URI.class).write(colonFirst))
        .withMessage("The URI a:b would arrive as another");
  }

  @Test
  void aZonedTimeIsNotMovedToFitTheReceiversRules() throws IOException {
    Peer peer = Peer.of(ZonedDateTime.class);
    byte[] bytes = peer.write(ZonedDateTime.parse("2026-07-01T12:00+02:00[Europe/Berlin]"));
    bytes[5 + 6 + 8 + 2]++; // Its offset.
    assertThatIOException()
        .isThrownBy(() -> peer.read(bytes))
        .withMessageContainingAll("no valid ZonedDateTime", "is not valid for");
  }

  @Test
  void invalidBytesNameTheirType() {
    assertThatIOException()
        .isThrownBy(() -> Peer.of(LocalDate.class).read(hex("01 00000006 000007eb 02 1e")))
        .withMessage("The data holds no valid LocalDate: Invalid date 'FEBRUARY 30'");
    assertThatIOException()
        .isThrownBy(() -> Peer.of(LocalDate.class).read(hex("01 00000007 000007eb 02 01 00")))
        .withMessage("A LocalDate takes 6 bytes, but 7 were announced");
    assertThatIOException()
        .isThrownBy(() -> Peer.of(ZoneId.class).read(hex("01 00000004 03 611b62")))
        .withMessageEndingWith("a\\u001bb");
  }

  /** A look-up, either way, would find localhost in any hosts file. */
  @Test
  void nothingIsLookedUp() throws IOException {
    InetAddress nameless = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    assertThat(Peer.of(InetAddress.class).echo(nameless)).hasToString("/127.0.0.1");
    assertThat(nameless).hasToString("/127.0.0.1");
    Object unresolved =
        Peer.of(InetSocketAddress.class).echo(InetSocketAddress.createUnresolved("localhost", 1));
    assertThat(((InetSocketAddress) unresolved).isUnresolved()).isTrue();
  }

  @Test
  void aRegisteredCodecComesFirst() throws IOException {
    Codec<BigDecimal> text =
        new Codec<>() {
          @Override
          public void write(BigDecimal value, DataOutput out) throws IOException {
            out.writeUTF(value.toString());
          }

          @Override
          public BigDecimal read(DataInput in) throws IOException {
            return new BigDecimal(in.readUTF());
          }
        };
    Peer coded = Peer.withCodec(BigDecimal.class, BigDecimal.class, text);
    assertThat(coded.write(BigDecimal.ONE)).asHexString().isEqualTo("01" + "00000003" + "000131");
    assertThatIOException()
        .isThrownBy(() -> coded.send(BigDecimal.ONE, Peer.of(BigDecimal.class)))
        .withMessageEndingWith(
            "is codec java.math.BigDecimal at the sender, but BigDecimal at the receiver");
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }
}
