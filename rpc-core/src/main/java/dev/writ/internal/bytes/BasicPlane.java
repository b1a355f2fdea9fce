package dev.writ.internal.bytes;

import org.jspecify.annotations.Nullable;

/**
 * UTF-8 for the chars up to U+FFFF, in place: the JDK allocates two or three arrays for each string
 * that is not ASCII. Surrogates and malformed bytes are left to the caller. Each char is one load
 * or store of four bytes, so the array must go on for {@link #OVERRUN} bytes after the text.
 */
final class BasicPlane {
  static final int OVERRUN = 3;

  private static final int SIZE_SHIFT = 5;
  private static final int SURROGATE = 0x80;

  /**
   * For all but the last six bits of a char: its encoding in the top bytes, and in the lowest byte
   * the {@link #SURROGATE} flag, the size and the shift that puts those six bits in place. With no
   * branch to mispredict, mixed scripts encode as fast as one.
   */
  private static final int[] PREFIXES = new int[1 << 10];

  static {
    for (int high = 0; high < PREFIXES.length; high++) {
      char c = (char) (high << 6);
      int size = c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
      int encoded =
          size == 1
              ? c
              : size == 2 ? 0xc080 | high << 8 : 0xe08080 | high >> 6 << 16 | (high & 0x3f) << 8;
      int shift = Integer.SIZE - Byte.SIZE * size;
      PREFIXES[high] =
          encoded << shift
              | (Character.isSurrogate(c) ? SURROGATE : 0)
              | size << SIZE_SHIFT
              | shift;
    }
  }

  private BasicPlane() {}

  /** Returns how many bytes it stored, or -1 if the text has a surrogate. */
  static int encode(String text, byte[] bytes, int start) {
    int at = start;
    int seen = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int prefix = PREFIXES[c >> 6];
      BigEndian.setInt(bytes, at, prefix | (c & 0x3f) << prefix); // A shift counts five bits only.
      at += prefix >> SIZE_SHIFT & 3;
      seen |= prefix;
    }
    return (seen & SURROGATE) == 0 ? at - start : -1;
  }

  /** Returns null unless the bytes are well-formed and within the plane. */
  static @Nullable String decode(byte[] bytes, int start, int length, char[] scratch) {
    int end = start + length;
    int at = start;
    int count = 0;
    for (; at < end && count < scratch.length; count++) {
      int word = BigEndian.getInt(bytes, at);
      int c;
      if (word >= 0) {
        c = word >> 24;
        at += 1;
      } else if ((word & 0xf0c0c000) == 0xe0808000) {
        c = (word >> 12 & 0xf000) | (word >> 10 & 0xfc0) | (word >> 8 & 0x3f);
        at += 3;
        if (c < 0x800 || Character.isSurrogate((char) c)) {
          return null;
        }
      } else if ((word & 0xe0c00000) == 0xc0800000 && word >= 0xc2000000) {
        c = (word >> 18 & 0x7c0) | (word >> 16 & 0x3f);
        at += 2;
      } else {
        return null;
      }
      scratch[count] = (char) c;
    }
    return at == end ? new String(scratch, 0, count) : null;
  }
}
