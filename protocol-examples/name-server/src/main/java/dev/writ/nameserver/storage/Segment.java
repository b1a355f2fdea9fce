package dev.writ.nameserver.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedOutputStream;

/**
 * A file of Ratis's log that has been found sound, but perhaps for its end.
 *
 * <pre>
 * | "RaftLog1" | entry | entry | ... | zeros, in the segment being written |
 * entry: | length: varint | protobuf | CRC-32C of both: int |
 * </pre>
 *
 * @param entries how many are sound
 * @param term that of all its entries, or 0 if it has none
 * @param soundBytes where the sound entries end
 */
record Segment(Name name, long entries, long term, int soundBytes, Ending ending) {
  private static final byte[] HEADER = "RaftLog1".getBytes(US_ASCII);

  /** The least that a disk writes as a whole. */
  private static final int SECTOR = 512;

  /** Every entry's protobuf begins with the tag of its term. */
  private static final byte TERM_TAG = 8;

  /** What follows the sound entries. */
  enum Ending {
    SOUND,
    /** Part of an entry, as a write that was cut short leaves it. */
    TORN,
    /** The same with sound entries after it, as when a power cut keeps only a write's end. */
    HOLED,
    /** Nothing, though the name says more. Ratis shortens a file before it renames it. */
    SHORTENED,
    /** An entry that was written in full, and has changed since. */
    ALTERED
  }

  /** What a segment's file name says. The one being written has no last index yet. */
  record Name(Path file, long first, long last) {
    private static final Pattern FORM = Pattern.compile("log_(?:inprogress_(\\d+)|(\\d+)-(\\d+))");
    private static final long OPEN = Long.MAX_VALUE;

    static Optional<Name> of(Path file) {
      Matcher name = FORM.matcher(file.getFileName().toString());
      if (!name.matches()) {
        return Optional.empty();
      }
      return Optional.of(
          name.group(1) != null
              ? new Name(file, Long.parseLong(name.group(1)), OPEN)
              : new Name(file, Long.parseLong(name.group(2)), Long.parseLong(name.group(3))));
    }

    boolean isOpen() {
      return last == OPEN;
    }
  }

  /** Throws if its header, or an entry before its last, has been altered. */
  static Segment check(Name name) throws IOException {
    byte[] bytes = Files.readAllBytes(name.file());
    int written = bytes.length;
    while (written > 0 && bytes[written - 1] == 0) {
      written--;
    }
    int header = Math.min(written, HEADER.length);
    if (!Arrays.equals(bytes, 0, header, HEADER, 0, header)) {
      throw new DamageException(name.file(), "its header is wrong");
    }

    int at = HEADER.length;
    long next = name.first();
    for (; next <= name.last() && at < written && isSound(bytes, at); next++) {
      at = (int) endOf(bytes, at);
    }
    long entries = next - name.first();
    long term = entries == 0 ? 0 : entryAt(bytes, HEADER.length).getTerm();
    if (next > name.last() || at >= written) {
      boolean whole = name.isOpen() || next > name.last();
      return new Segment(name, entries, term, at, whole ? Ending.SOUND : Ending.SHORTENED);
    }
    boolean torn = name.isOpen() && isTorn(bytes, at, written);
    Segment segment = new Segment(name, entries, term, at, torn ? Ending.TORN : Ending.ALTERED);
    for (int later = at + 1; later < written; later++) {
      if (isSound(bytes, later)) {
        if (!torn) {
          throw segment.damage();
        }
        return new Segment(name, entries, term, at, Ending.HOLED);
      }
    }
    return segment;
  }

  /** The index after its last sound entry. */
  long next() {
    return name.first() + entries;
  }

  /** Says what is wrong with its end. */
  DamageException damage() {
    return new DamageException(
        name.file(),
        ending == Ending.SHORTENED
            ? "it ends before entry " + next()
            : "entry " + next() + " at byte " + soundBytes + " is corrupt");
  }

  List<LogEntryProto> read() throws IOException {
    byte[] bytes = Files.readAllBytes(name.file());
    List<LogEntryProto> read = new ArrayList<>();
    for (int at = HEADER.length; at < soundBytes; at = (int) endOf(bytes, at)) {
      read.add(entryAt(bytes, at));
    }
    return read;
  }

  /**
   * Leaves only the sound entries, under the name that they should have, and puts them on the disk:
   * a killed process may have left them in the page cache, and its successor will vouch for them.
   */
  void settle(boolean last) throws IOException {
    Path file = name.file();
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.truncate(soundBytes).force(true);
    }
    if (!(last && name.isOpen()) && name.last() != next() - 1) {
      Durable.move(file, file.resolveSibling("log_" + name.first() + "-" + (next() - 1)));
    }
  }

  private static LogEntryProto entryAt(byte[] bytes, int at) throws IOException {
    int body = bodyOf(bytes, at);
    return LogEntryProto.parser()
        .parseFrom(bytes, body, (int) endOf(bytes, at) - Integer.BYTES - body);
  }

  /** An entry that is there in full was not cut short but altered. */
  private static boolean isTorn(byte[] bytes, int at, int written) {
    return bytes[at] == 0 || endOf(bytes, at) > written || hasBlankSector(bytes, at);
  }

  /** A power cut can keep the end of an entry and lose its middle. */
  private static boolean hasBlankSector(byte[] bytes, int at) {
    byte[] blank = new byte[SECTOR];
    long end = endOf(bytes, at);
    for (int from = (at / SECTOR + 1) * SECTOR;
        from < end && from + SECTOR <= bytes.length;
        from += SECTOR) {
      if (Arrays.equals(bytes, from, from + SECTOR, blank, 0, SECTOR)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSound(byte[] bytes, int at) {
    long end = endOf(bytes, at);
    if (end > bytes.length || bytes[bodyOf(bytes, at)] != TERM_TAG) {
      return false;
    }
    int checksumAt = (int) end - Integer.BYTES;
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, at, checksumAt - at);
    return (int) checksum.getValue() == ByteBuffer.wrap(bytes).getInt(checksumAt);
  }

  /** Where the entry at this offset claims to end, which may be past the file. */
  private static long endOf(byte[] bytes, int at) {
    return bodyOf(bytes, at) + lengthAt(bytes, at) + Integer.BYTES;
  }

  private static int bodyOf(byte[] bytes, int at) {
    return at + CodedOutputStream.computeUInt64SizeNoTag(lengthAt(bytes, at));
  }

  /** A length that does not end within its five bytes reaches past any file. */
  private static long lengthAt(byte[] bytes, int at) {
    try {
      return CodedInputStream.newInstance(bytes, at, Math.min(5, bytes.length - at))
          .readRawVarint64();
    } catch (IOException unended) {
      return Integer.MAX_VALUE;
    }
  }
}
