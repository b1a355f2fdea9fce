package dev.writ.io;

import static dev.writ.io.Family.HADOOP;
import static dev.writ.io.Family.WRIT;
import static dev.writ.io.Family.bytesOf;
import static dev.writ.io.Family.item;
import static dev.writ.io.Family.readAll;
import static dev.writ.io.Family.stream;
import static java.lang.Integer.signum;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.hadoop.conf.Configuration;

/** The same random values, built with our classes and with those of real Hadoop. */
@SuppressWarnings({"rawtypes", "unchecked"})
@PropertyDefaults(tries = 500, edgeCases = EdgeCasesMode.NONE) // Samples supplies the edges.
class HadoopAgreementTest {
  @Provide
  Arbitrary<List<?>> values() {
    return Arbitraries.oneOf(Samples.values(2), Samples.values(1), Samples.arrays());
  }

  @Provide
  Arbitrary<List<?>> keyPairs() {
    return Arbitraries.of(Samples.KEY_TYPES)
        .flatMap(type -> Samples.pair(Samples.keys(type), Samples.keys(type)));
  }

  @Provide
  Arbitrary<List<?>> objects() {
    return Samples.objects(Samples.values(0));
  }

  @Provide
  Arbitrary<String> strings() {
    return Samples.strings();
  }

  @Provide
  Arbitrary<Long> numbers() {
    return Samples.numbers();
  }

  @Property(seed = "1", tries = 1500)
  void bytesAndHashCodesAgree(@ForAll("values") List<?> sample) throws Exception {
    Object ours = WRIT.build(sample);
    Object theirs = HADOOP.build(sample);
    byte[] bytes = bytesOf(theirs);
    assertThat(bytesOf(ours)).isEqualTo(bytes);
    assertThat(WritableUtils.toByteArray((Writable) ours)).isEqualTo(bytes);

    String type = (String) sample.get(0);
    Object theirCopy = readAll(HADOOP.empty(type, sample.get(1)), stream(bytesOf(ours)));
    for (DataInput in : Family.inputs(bytes)) {
      Object ourCopy = readAll(WRIT.empty(type, sample.get(1)), in);
      assertThat(bytesOf(ourCopy)).isEqualTo(bytesOf(theirCopy));
      if (!sample.toString().matches("(?s).*(Array|EnumSet|Object).*")) { // Hashed by identity.
        assertThat(ourCopy).isEqualTo(ours).hasSameHashCodeAs(theirs);
      }
      if (Samples.KEY_TYPES.contains(type)) {
        assertThat(ourCopy).hasToString(theirs.toString());
      }
    }
  }

  @Property(seed = "2", tries = 5000)
  void everyOrderAgrees(
      @ForAll("keyPairs") List<?> pair,
      @ForAll @IntRange(max = 9) int leftStart,
      @ForAll @IntRange(max = 9) int rightStart)
      throws Exception {
    var left = (WritableComparable) WRIT.build(pair.get(0));
    var right = (WritableComparable) WRIT.build(pair.get(1));
    var theirLeft = (org.apache.hadoop.io.WritableComparable) HADOOP.build(pair.get(0));
    int order = signum(theirLeft.compareTo(HADOOP.build(pair.get(1))));
    assertThat(signum(left.compareTo(right))).isEqualTo(order);
    assertThat(left.equals(right)).isEqualTo(order == 0);

    int leftLength = bytesOf(left).length;
    int rightLength = bytesOf(right).length;
    byte[] a = amidNoise(bytesOf(left), leftStart, rightStart);
    byte[] b = amidNoise(bytesOf(right), rightStart, leftStart);
    WritableComparator raw = WritableComparator.get(left.getClass());
    assertThat(raw.getClass().getEnclosingClass()).isEqualTo(left.getClass());
    for (WritableComparator comparator : List.of(raw, new WritableComparator(left.getClass()))) {
      assertThat(signum(comparator.compare(a, leftStart, leftLength, b, rightStart, rightLength)))
          .isEqualTo(order);
      assertThat(signum(comparator.compare((Object) left, right))).isEqualTo(order);
    }
    var theirRaw = org.apache.hadoop.io.WritableComparator.get(theirLeft.getClass());
    assertThat(signum(theirRaw.compare(a, leftStart, leftLength, b, rightStart, rightLength)))
        .isEqualTo(order);
  }

  private static byte[] amidNoise(byte[] bytes, int before, int after) {
    byte[] padded = new byte[before + bytes.length + after];
    Arrays.fill(padded, (byte) (37 * before + 11));
    System.arraycopy(bytes, 0, padded, before, bytes.length);
    return padded;
  }

  @Property(seed = "3")
  void compactArraysAgree(@ForAll("objects") List<?> sample) throws Exception {
    var theirs = new org.apache.hadoop.io.DataOutputBuffer();
    Class<?> theirType = HADOOP.declared(item(sample, 0));
    org.apache.hadoop.io.ObjectWritable.writeObject(
        theirs,
        HADOOP.plain(theirType, item(sample, 1)),
        theirType,
        new Configuration(false),
        true);
    ObjectWritable value = (ObjectWritable) WRIT.build("ObjectWritable", sample);
    DataOutputBuffer ours = new DataOutputBuffer();
    ObjectWritable.writeObject(ours, value.get(), value.getDeclaredClass(), null, true);
    assertThat(ours.toByteArray()).isEqualTo(Arrays.copyOf(theirs.getData(), theirs.getLength()));
    for (DataInput in : Family.inputs(ours.toByteArray())) {
      assertThat(bytesOf(readAll(new ObjectWritable(), in))).isEqualTo(bytesOf(value));
    }
  }

  @Property(seed = "4")
  void vintHelpersAgree(@ForAll("numbers") long number, @ForAll @IntRange(max = 9) int start)
      throws IOException {
    byte[] bytes = amidNoise(bytesOf(new org.apache.hadoop.io.VLongWritable(number)), start, 0);
    assertThat(WritableComparator.readVLong(bytes, start)).isEqualTo(number);
    assertThat(WritableUtils.isNegativeVInt(bytes[start])).isEqualTo(number < 0);
    assertThat(WritableUtils.decodeVIntSize(bytes[start]))
        .isEqualTo(WritableUtils.getVIntSize(number))
        .isEqualTo(bytes.length - start);
  }

  @Property(seed = "5")
  void textMethodsAgree(@ForAll("strings") String string, @ForAll @IntRange(max = 300) int at)
      throws IOException {
    Text ours = new Text(string);
    var theirs = new org.apache.hadoop.io.Text(string);
    int position = Math.max(0, ours.getLength() - 1 - at % 12);
    if (!string.isEmpty()) {
      assertThat(ours.charAt(position)).isEqualTo(theirs.charAt(position));
    }
    for (String wanted : List.of("a", "kb", "\u0800", "\udbff\udfff")) {
      assertThat(ours.find(wanted)).isEqualTo(theirs.find(wanted));
      assertThat(ours.find(wanted, position)).isEqualTo(theirs.find(wanted, position));
    }
    assertThat(ours.getTextLength()).isEqualTo(theirs.getTextLength());
    assertThat(Text.encode(string)).isEqualTo(org.apache.hadoop.io.Text.encode(string));
    assertThat(Text.decode(ours.getBytes())).isEqualTo(string);
    assertThat(Text.utf8Length(string)).isEqualTo(theirs.getLength());
    for (DataOutput out :
        List.<DataOutput>of(new DataOutputBuffer(), new org.apache.hadoop.io.DataOutputBuffer())) {
      assertThat(Text.writeString(out, string)).isEqualTo(theirs.getLength());
    }
    MD5Hash digest = MD5Hash.digest(stream(ours.getBytes()));
    var theirDigest = org.apache.hadoop.io.MD5Hash.digest(theirs.copyBytes());
    assertThat(digest).hasToString(theirDigest.toString()).isEqualTo(MD5Hash.digest(string));
    assertThat(digest.halfDigest()).isEqualTo(theirDigest.halfDigest());
  }

  @Property(seed = "6", tries = 100)
  void compressedFormsAgree(@ForAll("strings") String string) throws IOException {
    String[] strings = {string, null, ""};
    DataOutputBuffer ours = new DataOutputBuffer();
    WritableUtils.writeCompressedStringArray(ours, strings);
    new Wrappers.Compressed(new Text(string)).write(ours);
    DataOutputBuffer theirs = new DataOutputBuffer();
    org.apache.hadoop.io.WritableUtils.writeCompressedStringArray(theirs, strings);
    new TheirCompressed(string).write(theirs);
    assertThat(ours.toByteArray()).isEqualTo(theirs.toByteArray());

    DataInput in = stream(theirs.toByteArray());
    assertThat(WritableUtils.readCompressedStringArray(in)).isEqualTo(strings);
    Text field = new Text();
    readAll(new Wrappers.Compressed(field), in);
    assertThat(field).hasToString(string);
  }

  private static final class TheirCompressed extends org.apache.hadoop.io.CompressedWritable {
    private String field;

    TheirCompressed(String field) {
      this.field = field;
    }

    @Override
    protected void writeCompressed(DataOutput out) throws IOException {
      org.apache.hadoop.io.Text.writeString(out, field);
    }

    @Override
    protected void readFieldsCompressed(DataInput in) throws IOException {
      field = org.apache.hadoop.io.Text.readString(in);
    }
  }
}
