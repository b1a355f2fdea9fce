package dev.writ.internal.security;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One value in DER, the encoding inside PEM blocks. The JDK has no public reader of it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Der(int tag, byte[] content) {
  static final int OCTET_STRING = 0x04;
  static final int SEQUENCE = 0x30;

  /**
   * The values that lie one after another in these bytes.
   *
   * @throws IllegalArgumentException if the last one is cut short
   */
  static List<Der> readAll(byte[] bytes) {
    List<Der> values = new ArrayList<>();
    for (int at = 0; at < bytes.length; ) {
      checkArgument(bytes.length - at >= 2, "it is cut short");
      int tag = bytes[at++] & 0xff;
      int length = bytes[at++];
      if (length < 0) {
        int end = at + (length & 0x7f);
        checkArgument(end - at < Integer.BYTES && end <= bytes.length, "it is not DER");
        for (length = 0; at < end; at++) {
          length = (length << 8) | (bytes[at] & 0xff);
        }
      }
      checkArgument(length <= bytes.length - at, "it is cut short");
      values.add(new Der(tag, Arrays.copyOfRange(bytes, at, at + length)));
      at += length;
    }
    return values;
  }

  List<Der> parts() {
    return readAll(content);
  }

  byte[] encoded() {
    int size = content.length;
    int lengthBytes = size < 128 ? 0 : size < 256 ? 1 : size < 65_536 ? 2 : 3;
    byte[] head = {(byte) tag, (byte) (lengthBytes == 0 ? size : 0x80 | lengthBytes)};
    return Bytes.concat(
        head, Arrays.copyOfRange(Ints.toByteArray(size), 4 - lengthBytes, 4), content);
  }
}
