package dev.writ.io;

import static dev.writ.io.Family.bytesOf;
import static dev.writ.io.Family.hex;
import static dev.writ.io.Family.readAll;
import static dev.writ.io.Family.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.DataOutput;
import java.io.IOException;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Where Hadoop loses or corrupts data, or fails on data that is sound. */
class TrapsTest {
  private enum Mood {
    CALM {
      @Override
      public String toString() {
        return "calm";
      }
    }
  }

  private final DataOutputBuffer out = new DataOutputBuffer();

  @Test
  void aLongStringInAnObjectWritableArrivesWholeEvenAtHadoop() throws IOException {
    String longest = "a".repeat(65_535);
    ObjectWritable.writeObject(out, longest, String.class);
    assertThat(ObjectWritable.readObject(stream(out.toByteArray()))).isEqualTo(longest);
    assertThat(org.apache.hadoop.io.ObjectWritable.readObject(stream(out.toByteArray()), null))
        .isEqualTo(longest);
  }

  @Test
  void aStringTooLongForAnObjectWritableIsRefused() {
    for (String tooLong :
        List.of("a".repeat(65_536), "\u4e2d".repeat(21_846), "\ud83d\ude00".repeat(10_923))) {
      assertThatIOException()
          .isThrownBy(() -> new ObjectWritable(tooLong).write(out))
          .withMessage(
              "A String of %d chars does not fit in the 65535 bytes that ObjectWritable allows it. Use a Text.",
              tooLong.length());
    }
  }

  @Test
  void halfASurrogatePairIsRefused() {
    String half = "a\ud800b";
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Text().set(half))
        .withMessageContaining("U+D800 at index 1");
    assertThatIllegalArgumentException().isThrownBy(() -> MD5Hash.digest(half));
    assertThatIOException().isThrownBy(() -> Text.writeString(out, half));
    assertThatIOException().isThrownBy(() -> Text.encode(half));
    assertThatIOException().isThrownBy(() -> WritableUtils.writeString(out, half));
    assertThatIOException().isThrownBy(() -> WritableUtils.writeCompressedString(out, half));
    assertThat(out.getLength()).isZero();
  }

  @Test
  void bytesThatAreNotUtf8DoNotBecomeAnotherString() {
    assertThatIOException().isThrownBy(() -> Text.readString(stream(hex("01 ff"))));
    assertThatIOException().isThrownBy(() -> Text.decode(hex("ff")));
    assertThatIOException().isThrownBy(() -> WritableUtils.readString(stream(hex("00000001 ff"))));
    assertThat(new Text(hex("e4b8")).charAt(0)).isEqualTo(-1);
  }

  @Test
  void whatFollowsANullEnumSetIsReadRightly() throws IOException {
    new EnumSetWritable<>(null, DayOfWeek.class).write(out);
    out.writeInt(7);
    DataInputBuffer in = new DataInputBuffer(out.toByteArray());
    EnumSetWritable<DayOfWeek> used = new EnumSetWritable<>(EnumSet.of(DayOfWeek.MONDAY));
    used.readFields(in);
    assertThat(used.get()).isNull();
    assertThat(in.readInt()).isEqualTo(7);
  }

  @Test
  void anEnumConstantMayHaveABody() {
    assertThat(WritableUtils.clone(new ObjectWritable(Mood.CALM)).get()).isSameAs(Mood.CALM);
    assertThat(WritableUtils.clone(new EnumSetWritable<>(EnumSet.of(Mood.CALM))))
        .containsExactly(Mood.CALM);
  }

  @Test
  void anArrayOfStringsReadsBackAsItsValueClass() throws IOException {
    ArrayWritable written = new ArrayWritable(new String[] {"ab", "c"});
    ArrayWritable read =
        readAll(new ArrayWritable(written.getValueClass()), stream(bytesOf(written)));
    assertThat(read.toStrings()).containsExactly("ab", "c");
    assertThat((Text[]) read.toArray()).containsExactly(new Text("ab"), new Text("c"));
  }

  @Test
  void anElementOfAnotherClassIsRefused() {
    assertThatIOException()
        .isThrownBy(
            () -> new ArrayWritable(Text.class, new Writable[] {new IntWritable()}).write(out))
        .withMessage("Element 0 of an array of dev.writ.io.Text is a dev.writ.io.IntWritable");
  }

  @Test
  void aPrimitiveArrayKeepsToItsDeclaredType() {
    ArrayPrimitiveWritable ints = new ArrayPrimitiveWritable(int.class);
    ArrayPrimitiveWritable longs = new ArrayPrimitiveWritable(new long[1]);

    assertThat(ints.getDeclaredComponentType()).isEqualTo(int.class);
    assertThat(longs.isDeclaredComponentType(long.class)).isFalse();
    assertThatIllegalArgumentException().isThrownBy(() -> ints.set(new long[1]));
    assertThatIOException()
        .isThrownBy(() -> WritableUtils.cloneInto(ints, longs))
        .withMessage("Expected int[], but the data holds long[]");
  }

  @Test
  void aCompressedValueIsWrittenAsItIsNow() throws IOException {
    Text field = new Text("first");
    Wrappers.Compressed value = new Wrappers.Compressed(field);
    value.write(out);
    field.set("second");
    Text read = new Text();
    readAll(new Wrappers.Compressed(read), stream(bytesOf(value)));
    assertThat(read).hasToString("second");
  }

  @Test
  void aGenericIndexNeverWraps() throws IOException {
    Class<?>[] types = new Class<?>[300];
    Arrays.fill(types, IntWritable.class);
    types[254] = NullWritable.class;
    types[256] = Text.class;
    GenericWritable generic = new Wrappers.Generic(types);
    generic.set(NullWritable.get());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> generic.set(new Text()))
        .withMessageContaining("first 255 types");
    assertThat(bytesOf(generic)).isEqualTo(hex("fe"));
  }

  @Test
  void aNullWritableFromAContainerIsTheSingleton() {
    assertThat(WritableUtils.clone(new ObjectWritable(NullWritable.get())).get())
        .isSameAs(NullWritable.get());
  }

  @Test
  void aStringIsDigestedAndMeasuredAsUtf8() {
    String astral = "\uffff\ud83d\ude00a";
    assertThat(MD5Hash.digest(astral)).isEqualTo(MD5Hash.digest(astral.getBytes(UTF_8)));
    assertThat(Text.utf8Length(astral)).isEqualTo(8);
  }

  @Test
  void equalsAgreesWithCompareTo() {
    assertThat(new FloatWritable(Float.NaN)).isEqualTo(new FloatWritable(Float.NaN));
    assertThat(new DoubleWritable(0.0)).isNotEqualTo(new DoubleWritable(-0.0));
    BinaryComparable text = new Text("a");
    BinaryComparable bytes = new BytesWritable(hex("61"));
    assertThat(text).isNotEqualTo(bytes).isGreaterThan(bytes);
    assertThat(bytes).isNotEqualTo(text).isLessThan(text);
  }

  @Test
  void anObjectWritableNamesWhatItCannotCarry() {
    assertThatIOException()
        .isThrownBy(() -> new ObjectWritable(5).write(out))
        .withMessageStartingWith("ObjectWritable cannot carry java.lang.Integer.");
    assertThatIOException()
        .isThrownBy(() -> new ObjectWritable(int.class, 5L).write(out))
        .withMessage("A java.lang.Long cannot be written as int");
  }

  @Test
  void aUsedEnumSetForgetsATypeThatItOnlyRead() throws IOException {
    EnumSetWritable<?> days = new EnumSetWritable<>(EnumSet.of(DayOfWeek.MONDAY));
    EnumSetWritable<?> moods = new EnumSetWritable<>(EnumSet.of(Mood.CALM));
    EnumSetWritable<?> used = new EnumSetWritable<Mood>();
    WritableUtils.cloneInto(used, days);
    WritableUtils.cloneInto(used, moods);
    assertThat(used.toString()).isEqualTo("[calm]");
    assertThatIOException().isThrownBy(() -> WritableUtils.cloneInto(days, moods));
  }

  @Test
  void anArrayRefusesASubclassThatItWouldMisread() throws IOException {
    Writable longer =
        new IntWritable(1) {
          @Override
          public void write(DataOutput sink) throws IOException {
            super.write(sink);
            sink.writeInt(2);
          }
        };
    assertThatIOException()
        .isThrownBy(() -> new ArrayWritable(IntWritable.class, new Writable[] {longer}).write(out))
        .withMessageContaining(
            "has its own write, but would be read back as a dev.writ.io.IntWritable");
    new ArrayWritable(IntWritable.class, new Writable[] {new IntWritable(3) {}}).write(out.reset());
    new ArrayWritable(Writable.class, new Writable[] {longer}).write(out);
    assertThat(out.toByteArray())
        .asHexString()
        .isEqualTo("0000000100000003" + "000000010000000100000002");
  }
}
