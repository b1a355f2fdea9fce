package dev.writ.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UTFDataFormatException;

/**
 * Strings as UTF-8, never altered: half a surrogate pair and malformed bytes are errors, where the
 * JDK would put a replacement. The "text" form is a vint count of bytes, then the bytes.
 */
public final class Utf8 {
  /** The most chars encoded straight into a window, where each needs room for three bytes. */
  private static final int SHORT_STRING = 1024;

  /** The most bytes that the count of a short string takes. */
  private static final int SHORT_COUNT = 3;

  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  public static byte[] encode(String text) throws UTFDataFormatException {
    if (!isLatin1(text)) {
      for (int i = 0; i < text.length(); i++) {
        if (Character.isSurrogate(text.charAt(i))) {
          pairAt(text, i++);
        }
      }
    }
    return text.getBytes(UTF_8);
  }

  @SuppressWarnings("deprecation") // This constructor is a plain copy, and right for ASCII.
  public static String decode(byte[] bytes, int offset, int length) throws UTFDataFormatException {
    if (length <= SHORT_STRING && isAscii(bytes, offset, length)) {
      return new String(bytes, 0, offset, length);
    }
    String text = new String(bytes, offset, length, UTF_8);
    if (text.indexOf('\uFFFD') >= 0
        && !com.google.common.base.Utf8.isWellFormed(bytes, offset, length)) {
      throw new UTFDataFormatException("The " + length + " bytes of a string are not valid UTF-8");
    }
    return text;
  }

  /** Writes {@code text} in the text form. */
  public static void write(DataOutput out, String text) throws IOException {
    if (out instanceof Output window && text.length() <= SHORT_STRING) {
      writeShort(window, text);
    } else {
      byte[] bytes = encode(text);
      VarInts.write(out, bytes.length);
      out.write(bytes);
    }
  }

  /** Reads a string in the text form. */
  public static String read(DataInput in) throws IOException {
    return read(in, VarInts.readInt(in));
  }

  /** Reads a string of {@code length} bytes that has no count before it. */
  public static String read(DataInput in, int length) throws IOException {
    if (in instanceof Input input && length >= 0 && length <= input.limit - input.cursor) {
      int at = input.cursor;
      input.cursor = at + length;
      return decode(input.window, at, length);
    }
    return decode(Lengths.readBytes(in, length), 0, length);
  }

  @SuppressWarnings("deprecation") // This getBytes is a plain copy, and right for Latin-1.
  private static void writeShort(Output out, String text) throws IOException {
    int chars = text.length();
    int at = out.reserve(SHORT_COUNT + 3 * chars);
    byte[] window = out.window;
    int start = at + VarInts.size(chars);
    if (isLatin1(text)) {
      text.getBytes(0, chars, window, start);
      if (isAscii(window, start, chars)) {
        VarInts.set(window, at, chars);
        out.cursor = start + chars;
        return;
      }
    }
    int length = encode(text, window, start) - start;
    int trueStart = at + VarInts.size(length);
    if (trueStart != start) {
      System.arraycopy(window, start, window, trueStart, length);
    }
    VarInts.set(window, at, length);
    out.cursor = trueStart + length;
  }

  /** Encodes into an array that has room, and returns the end. */
  private static int encode(String text, byte[] bytes, int at) throws UTFDataFormatException {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < 0x80) {
        bytes[at++] = (byte) c;
      } else if (c < 0x800) {
        bytes[at++] = (byte) (0xc0 | c >> 6);
        bytes[at++] = continuation(c);
      } else if (!Character.isSurrogate(c)) {
        bytes[at++] = (byte) (0xe0 | c >> 12);
        bytes[at++] = continuation(c >> 6);
        bytes[at++] = continuation(c);
      } else {
        int point = pairAt(text, i++);
        bytes[at++] = (byte) (0xf0 | point >> 18);
        bytes[at++] = continuation(point >> 12);
        bytes[at++] = continuation(point >> 6);
        bytes[at++] = continuation(point);
      }
    }
    return at;
  }

  private static byte continuation(int bits) {
    return (byte) (0x80 | (bits & 0x3f));
  }

  /** The code point of the surrogate pair that must start at {@code index}. */
  private static int pairAt(String text, int index) throws UTFDataFormatException {
    int point = text.codePointAt(index);
    if (!Character.isSupplementaryCodePoint(point)) {
      throw new UTFDataFormatException(
          "A string has half a surrogate pair, U+%04X at index %d, which UTF-8 cannot hold"
              .formatted(point, index));
    }
    return point;
  }

  /** For a string that the JVM stores a byte to a char, the JIT removes this loop. */
  private static boolean isLatin1(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 0xff) {
        return false;
      }
    }
    return true;
  }

  private static boolean isAscii(byte[] bytes, int offset, int length) {
    int end = offset + length;
    long seen = 0;
    if (length < Long.BYTES) {
      for (int at = offset; at < end; at++) {
        seen |= bytes[at];
      }
    } else {
      seen = BigEndian.getLong(bytes, end - Long.BYTES);
      for (int at = offset; at < end - Long.BYTES; at += Long.BYTES) {
        seen |= BigEndian.getLong(bytes, at);
      }
    }
    return (seen & HIGH_BITS) == 0;
  }
}
