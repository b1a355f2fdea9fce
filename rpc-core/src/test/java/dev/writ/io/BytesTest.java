package dev.writ.io;

import static dev.writ.io.Family.hex;
import static dev.writ.io.Family.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Text, BytesWritable and the buffers, as they are reused. */
class BytesTest {
  @Test
  void spareCapacityIsNeverShown() throws IOException {
    Text text = new Text("a long first value");
    text.readFields(stream(hex("02 6869")));
    assertThat(text.asByteBuffer()).isEqualTo(ByteBuffer.wrap(hex("6869")));
    assertThat(text.asByteBuffer().capacity()).isEqualTo(2);
    assertThat(text.getBytes()).isEqualTo(hex("6869"));
    assertThat(new BytesWritable(hex("010203"), 2).getBytes()).isEqualTo(hex("0102"));
    assertThat(WritableUtils.toByteArray(text, new ByteWritable((byte) 1)))
        .isEqualTo(hex("02686901"));
  }

  @Test
  void aNewValueLeavesTheUsersArraysAlone() throws IOException {
    byte[] given = hex("010203");
    BytesWritable value = new BytesWritable(given);
    value.readFields(stream(hex("00000003 040506")));
    byte[] taken = value.getBytes();
    value.set(hex("07"), 0, 1);
    assertThat(given).isEqualTo(hex("010203"));
    assertThat(taken).isEqualTo(hex("040506"));
    assertThat(value).hasToString("07");
  }

  @Test
  void growingShowsZerosAndCanBeFilledThroughGetBytes() {
    BytesWritable value = new BytesWritable();
    value.set(hex("01020304"), 0, 4);
    value.setSize(1);
    value.setSize(3);
    value.getBytes()[2] = 9;
    assertThat(value).hasToString("01 00 09");
    value.setCapacity(2);
    assertThat(value).hasToString("01 00");
  }

  @Test
  void aFailedReadLeavesNothingOfTheOldValue() {
    Text text = new Text("secret");
    assertThatIOException().isThrownBy(() -> text.readFields(stream(hex("05 61"))));
    assertThat(text).hasToString("");
  }

  @Test
  void aTextCanBeAppendedToItself() {
    Text text = new Text("ab");
    text.append(text.getBytes(), 0, 2);
    text.append(hex("006300"), 1, 1);
    assertThat(text).hasToString("ababc");
    text.clear();
    assertThat(text).isEqualTo(new Text());
  }

  @Test
  void aLimitOnLengthIncludesItself() throws IOException {
    assertThat(Text.readString(stream(hex("02 6869")), 2)).isEqualTo("hi");
    assertThatIOException()
        .isThrownBy(() -> new Text().readFields(stream(hex("02 6869")), 1))
        .withMessage("A text has 2 bytes, but the limit is 1");
    assertThatIOException().isThrownBy(() -> new Text("hi").write(new DataOutputBuffer(), 1));
    assertThatIOException()
        .isThrownBy(() -> WritableUtils.readVIntInRange(stream(hex("05")), 1, 4))
        .withMessage("Expected a number from 1 to 4, but read 5");
  }

  @Test
  void readersTakeExactlyTheirOwnBytes() throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    WritableUtils.writeCompressedByteArray(out, new byte[100]);
    WritableUtils.writeCompressedByteArray(out, null);
    out.write(hex("6869 0161 026162"));
    DataInputBuffer in = new DataInputBuffer(out.toByteArray());
    Text text = new Text();

    WritableUtils.skipCompressedByteArray(in);
    WritableUtils.skipCompressedByteArray(in);
    text.readWithKnownLength(in, 2);

    assertThat(text).hasToString("hi");
    assertThat(WritableUtils.readStringSafely(in, 1)).isEqualTo("a");
    assertThatIOException()
        .isThrownBy(() -> WritableUtils.readStringSafely(in, 1))
        .withMessage("A text has 2 bytes, but the limit is 1");
  }

  @Test
  void anInputBufferKeepsToItsRange() throws IOException {
    DataInputBuffer in = new DataInputBuffer();
    in.reset(hex("ff 0161 07 ff"), 1, 3);
    Text.skip(in);
    assertThat(in.getPosition()).isEqualTo(3);
    assertThat(in.getLength()).isEqualTo(4);
    assertThatIOException().isThrownBy(in::readShort);
    assertThat(in.skip(Long.MAX_VALUE)).isEqualTo(1);
    in.reset();
    assertThat(Text.readString(in)).isEqualTo("a");
  }

  @Test
  void anOutputBufferCopiesAndPatches() throws IOException {
    byte[] large = new byte[100_000];
    new Random(1).nextBytes(large);
    DataOutputBuffer out = new DataOutputBuffer(0);
    out.write(stream(large), large.length);
    assertThat(out.toByteArray()).isEqualTo(large);
    out.reset().writeLong(0);
    out.writeInt(7, 3);
    assertThat(out.toByteArray()).isEqualTo(hex("0000000000000700"));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> out.writeInt(7, 5));
  }

  @Test
  void skippingPastTheEndOfAFileFails(@TempDir Path folder) throws IOException {
    Path path = Files.write(folder.resolve("cut"), hex("05 6162"));
    try (DataInputStream file = new DataInputStream(new FileInputStream(path.toFile()))) {
      assertThatIOException().isThrownBy(() -> Text.skip(file));
    }
  }

  @Test
  void readLineLosesNothingAfterACarriageReturn() throws IOException {
    DataInputBuffer in = new DataInputBuffer("a\rb\r\n\nc\r".getBytes(StandardCharsets.US_ASCII));
    for (String line : new String[] {"a", "b", "", "c", null}) {
      assertThat(in.readLine()).isEqualTo(line);
    }
  }
}
