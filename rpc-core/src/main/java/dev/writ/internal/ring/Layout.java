package dev.writ.internal.ring;

/**
 * Where things are in the file that a connection shares. Numbers are little-endian.
 *
 * <pre>
 * file:   | ring to the server | ring to the client | seal |
 * ring:   | bytes consumed | reader's wake request | writer's wake request | records |
 * record: | i64 stamp | i32 length | i32 CRC-32C | bytes | padding |
 * </pre>
 *
 * A <em>position</em> counts a ring's bytes over all laps. A record's stamp is its position XOR the
 * file's random key, so nothing that an earlier lap left can pass for a new record.
 */
final class Layout {
  // Within a ring. They are two cache lines apart, since processors fetch lines in pairs.
  static final int CONSUMED = 0;
  static final int READER_REQUEST = 128;
  static final int WRITER_REQUEST = 256;
  static final int RECORDS = 4096;
  static final int CAPACITY = 512 << 10;

  // Within a record.
  static final int LENGTH_AND_CHECKSUM = 8;
  static final int HEADER = 16;
  static final int ALIGNMENT = 64;

  /** Small enough that the reader copies one record out while the writer copies the next in. */
  static final int LONGEST = 32 << 10;

  // Within the file.
  static final int TO_SERVER = 0;
  static final int TO_CLIENT = RECORDS + CAPACITY;
  static final int SEAL = 2 * TO_CLIENT;
  static final int SEAL_WORDS = 8;
  static final int FILE_BYTES = SEAL + SEAL_WORDS * Long.BYTES;

  private Layout() {}

  static int offsetOf(int ring, long position) {
    return ring + RECORDS + inLap(position);
  }

  /** A record does not wrap around the ring's end. */
  static int longestAt(long position) {
    return Math.min(LONGEST, CAPACITY - inLap(position) - HEADER);
  }

  static int spanOf(int length) {
    return (HEADER + length + ALIGNMENT - 1) & -ALIGNMENT;
  }

  private static int inLap(long position) {
    return (int) position & (CAPACITY - 1);
  }
}
