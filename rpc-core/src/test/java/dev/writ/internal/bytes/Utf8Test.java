package dev.writ.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.writ.io.DataInputBuffer;
import dev.writ.io.DataOutputBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
  @Test
  void stringsOfEveryWidthAndLengthHaveHadoopsBytes() throws IOException {
    Random random = new Random(1);
    for (int bound : new int[] {0x80, 0x100, 0x800, 0x10000, 0x110000}) {
      for (int length = 0; length < 1500; length += length < 300 ? 1 : 103) {
        int[] points =
            random.ints(0, bound).filter(c -> c < 0xd800 || c > 0xdfff).limit(length).toArray();
        assertRoundTrip(new String(points, 0, length));
      }
    }
    assertRoundTrip("\uFFFD is a character like any other");
  }

  @Test
  void oneUnusualCharIsNoticedWhereverItStands() throws IOException {
    for (int length = 0; length < 40; length++) {
      for (int at = 0; at <= length; at++) {
        for (String wide : List.of("\0", "\u0080", "é", "\u0141")) {
          assertRoundTrip("a".repeat(at) + wide + "b".repeat(length - at));
        }
      }
    }
  }

  private static void assertRoundTrip(String text) throws IOException {
    ByteArrayDataOutput expected = ByteStreams.newDataOutput();
    org.apache.hadoop.io.Text.writeString(expected, text);
    DataOutputBuffer window = new DataOutputBuffer(1);
    ByteArrayDataOutput stream = ByteStreams.newDataOutput();
    Utf8.write(window, text);
    Utf8.write(stream, text);

    byte[] bytes = expected.toByteArray();
    assertThat(window.toByteArray()).isEqualTo(bytes);
    assertThat(stream.toByteArray()).isEqualTo(bytes);
    assertThat(Utf8.read(new DataInputBuffer(bytes))).isEqualTo(text);
    assertThat(Utf8.read(new DataInputBuffer(Arrays.copyOf(bytes, bytes.length + 8))))
        .isEqualTo(text);
    assertThat(Utf8.read(ByteStreams.newDataInput(bytes))).isEqualTo(text);

    ByteArrayDataOutput modified = ByteStreams.newDataOutput();
    modified.writeUTF(text);
    window.reset().writeUTF(text);
    assertThat(window.toByteArray()).isEqualTo(modified.toByteArray());
    assertThat(new DataInputBuffer(modified.toByteArray()).readUTF()).isEqualTo(text);
  }

  @Test
  void halfAPairIsRefusedInShortAndLongStrings() {
    for (String half :
        List.of("\uD800", "\uDC00", "\uD800a", "\uDC00\uD800", "\uD800\uD800\uDC00")) {
      for (String before : List.of("", "é".repeat(5000))) {
        assertThatIOException()
            .isThrownBy(() -> Utf8.write(new DataOutputBuffer(), before + half))
            .withMessageContaining("at index " + before.length());
      }
    }
  }

  @Test
  void decodingAcceptsWhatTheJdksStrictDecoderDoes() throws IOException {
    int[] edges = {
      0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbd, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef,
      0xf0, 0xf4, 0xf5, 0xff
    };
    Random random = new Random(2);
    for (int i = 0; i < 30_000; i++) {
      byte[] bytes = new byte[9];
      for (int at = 0; at < bytes.length; at++) {
        bytes[at] = (byte) edges[random.nextInt(edges.length)];
      }
      int length = 1 + random.nextInt(4);
      assertThat(ours(bytes, length)).isEqualTo(jdks(bytes, length));
    }
  }

  private static String ours(byte[] bytes, int length) {
    try {
      return Utf8.read(new Input(bytes, 1, 8), length);
    } catch (IOException e) {
      return null;
    }
  }

  private static String jdks(byte[] bytes, int length) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, 1, length)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }
}
