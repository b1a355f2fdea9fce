package dev.writ.io;

import static dev.writ.io.Family.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class CodecTest {
  record Pair(String first, String second) {}

  private static <T> byte[] bytesOf(Codec<T> codec, T value) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    codec.write(value, out);
    return out.toByteArray();
  }

  /** Compares as objects and as bytes at an offset, and returns the sign that both must give. */
  private static <T> int sign(Codec<T> codec, T left, T right) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    out.writeByte(-1);
    codec.write(left, out);
    int middle = out.getLength();
    codec.write(right, out);
    byte[] both = out.toByteArray();
    RawComparator<T> order = codec.comparator();
    int sign =
        Integer.signum(order.compare(both, 1, middle - 1, both, middle, both.length - middle));
    assertThat(Integer.signum(order.compare(left, right))).isEqualTo(sign);
    return sign;
  }

  @Provide
  Arbitrary<Pair> pairs() {
    Arbitrary<String> strings =
        Arbitraries.of(
                "", "\0", "a", "é", "\uffff", "\uD800\uDC00", "\uD800\uDC01", "a".repeat(130))
            .list()
            .ofMaxSize(2)
            .map(parts -> String.join("", parts));
    return strings.tuple2().map(two -> new Pair(two.get1(), two.get2()));
  }

  @Property(seed = "1", tries = 500)
  void aPairHasTheBytesAndOrderOfTwoTexts(@ForAll("pairs") Pair left, @ForAll("pairs") Pair right)
      throws IOException {
    Codec<Pair> codec = Codec.of(Pair.class);
    var first = new org.apache.hadoop.io.Text(left.first);
    var second = new org.apache.hadoop.io.Text(left.second);
    DataOutputBuffer texts = new DataOutputBuffer();
    first.write(texts);
    second.write(texts);
    assertThat(bytesOf(codec, left)).isEqualTo(texts.toByteArray());
    assertThat(codec.read(new DataInputBuffer(texts.toByteArray()))).isEqualTo(left);

    int order = first.compareTo(new org.apache.hadoop.io.Text(right.first));
    order = order != 0 ? order : second.compareTo(new org.apache.hadoop.io.Text(right.second));
    assertThat(sign(codec, left, right)).isEqualTo(Integer.signum(order));
  }

  @SafeVarargs
  private static <T> void assertAscending(Class<T> type, T... values) throws IOException {
    for (int i = 0; i < values.length; i++) {
      for (int j = 0; j < values.length; j++) {
        assertThat(sign(Codec.of(type), values[i], values[j])).isEqualTo(Integer.compare(i, j));
      }
    }
  }

  @Test
  void everyOrderedTypeSortsAlikeAsObjectsAndAsBytes() throws IOException {
    assertAscending(boolean.class, false, true);
    assertAscending(Byte.class, (byte) -1, (byte) 1);
    assertAscending(short.class, (short) -1, (short) 1);
    assertAscending(char.class, 'a', '\uffff');
    assertAscending(int.class, Integer.MIN_VALUE, -1, 256);
    assertAscending(Long.class, Long.MIN_VALUE, 0L, 1L << 40);
    assertAscending(float.class, -2f, -1f, -0f, 0f, Float.NaN);
    assertAscending(double.class, -2d, -1d, -0d, 0d, Double.POSITIVE_INFINITY, Double.NaN);
    assertAscending(byte[].class, new byte[0], new byte[] {1, 1}, new byte[] {-1});
    assertAscending(DayOfWeek.class, DayOfWeek.MONDAY, DayOfWeek.FRIDAY);
    assertAscending(Instant.class, Instant.MIN, Instant.EPOCH, Instant.ofEpochSecond(0, 1));
    assertAscending(Duration.class, Duration.ofNanos(-2), Duration.ofNanos(-1), Duration.ZERO);
    assertAscending(UUID.class, new UUID(-1, 0), new UUID(0, -1), new UUID(0, 0));
    assertAscending(Text.class, new Text("ab"), new Text("b"));
    assertAscending(
        VLongWritable.class, new VLongWritable(-500), new VLongWritable(3), new VLongWritable(500));
  }

  @Test
  void laterComponentsBreakTies() throws IOException {
    record Key(Pair pair, VIntWritable count, MD5Hash hash) {}
    record Raw(Pair pair, VIntWritable count, long id) {}
    Pair pair = new Pair("a", "b");
    VIntWritable count = new VIntWritable(300);
    byte[] high = new byte[16];
    high[15] = -1;
    assertAscending(
        Key.class, new Key(pair, count, new MD5Hash()), new Key(pair, count, new MD5Hash(high)));
    assertAscending(
        Raw.class,
        new Raw(pair, count, -1),
        new Raw(pair, count, 1),
        new Raw(new Pair("a", "c"), count, -2));
  }

  @Test
  void aTypeWithoutAnOrderHasNoComparator() {
    record Tagged(String name, List<String> tags) {}
    assertThatExceptionOfType(UnsupportedOperationException.class)
        .isThrownBy(() -> Codec.of(Tagged.class).comparator())
        .withMessage("The type of Tagged.tags, List<String>, has no order");
  }

  @Test
  void aCutKeyIsNotCompared() throws IOException {
    Codec<Pair> codec = Codec.of(Pair.class);
    byte[] key = bytesOf(codec, new Pair("a", "bc"));
    for (int length = 0; length < key.length; length++) {
      byte[] cut = Arrays.copyOf(key, length);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> codec.comparator().compare(key, 0, key.length, cut, 0, cut.length));
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Mixed(int id, long[] longs, Optional<Pair> pair, Map<String, List<Text>> texts) {}

  @Test
  void anyStreamGetsTheBytesThatABufferDoes() throws IOException {
    Codec<Mixed> codec = Codec.of(Mixed.class);
    Mixed mixed =
        new Mixed(1, new long[3000], Optional.empty(), Map.of("k", List.of(new Text("v"))));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    codec.write(mixed, new DataOutputStream(bytes));
    assertThat(bytesOf(codec, mixed)).isEqualTo(bytes.toByteArray());
    assertThat(bytesOf(codec, codec.read(stream(bytes.toByteArray()))))
        .isEqualTo(bytes.toByteArray());
  }

  @Test
  void storedBytesNeverChange() throws IOException {
    Mixed mixed =
        new Mixed(
            1,
            new long[] {258},
            Optional.of(new Pair("a", "")),
            Map.of("k", List.of(new Text("v"))));
    assertThat(HexFormat.of().formatHex(bytesOf(Codec.of(Mixed.class), mixed)))
        .isEqualTo(
            "00000001"
                + "000000010000000000000102"
                + "01016100"
                + "00000001016b"
                + "00000001010176");
  }

  @Test
  void nullIsRefusedByName() {
    assertThatIOException()
        .isThrownBy(() -> bytesOf(Codec.of(Pair.class), new Pair("a", null)))
        .withMessage("Null is not allowed for Pair.second. Use an Optional.");
  }

  @Test
  void aSubclassIsNotCutDownToTheDeclaredWritable() {
    assertThatIOException()
        .isThrownBy(() -> bytesOf(Codec.of(Text.class), new Text() {}))
        .withMessageContaining("would be read back as the declared dev.writ.io.Text");
  }

  @Test
  void whatCannotBeEncodedIsRefusedAtOnce() {
    record Upload(File file) {}
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Codec.of(Upload.class))
        .withMessageEndingWith(
            "in Upload.file, java.io.File cannot be encoded."
                + " It names a file on one machine. Send the content, or the path as a String.");
  }

  @Test
  void aLyingCountOnAStreamFailsEvenForElementsOfNoBytes() {
    record Empty() {}
    byte[] lie = HexFormat.of().parseHex("0fffffff010101");
    for (Class<?> type : List.of(Empty[].class, NullWritable[].class, long[].class, byte[].class)) {
      assertThatIOException().isThrownBy(() -> Codec.of(type).read(stream(lie)));
    }
  }

  @Test
  void aVarargsRecordIsRead() throws IOException {
    @SuppressWarnings("ArrayRecordComponent")
    record Tags(int id, String... names) {}
    Codec<Tags> codec = Codec.of(Tags.class);
    byte[] bytes = bytesOf(codec, new Tags(1, "a", "b"));
    assertThat(codec.read(new DataInputBuffer(bytes)).names()).containsExactly("a", "b");
  }

  @Test
  void anErrorOfAConstructorFailsTheRead() {
    @SuppressWarnings("UnusedMethod") // The codec calls the constructor.
    record Checked(boolean valid) {
      Checked {
        if (!valid) {
          throw new AssertionError("invalid");
        }
      }
    }
    assertThatIOException()
        .isThrownBy(() -> Codec.of(Checked.class).read(new DataInputBuffer(new byte[1])))
        .withMessageEndingWith("cannot be created: java.lang.AssertionError: invalid");
  }

  @Test
  void storedKeysAreReadHoweverPoorlyTheyHash() throws IOException {
    record Scores(Set<DoubleWritable> all) {}
    Scores scores = new Scores(new HashSet<>());
    for (int i = 0; i < 1100; i++) {
      scores.all().add(new DoubleWritable(i));
    }
    Codec<Scores> codec = Codec.of(Scores.class);
    assertThat(codec.read(stream(bytesOf(codec, scores)))).isEqualTo(scores);
  }
}
