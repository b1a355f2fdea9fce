package dev.writ.nameserver.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file of Ratis's log that has been found sound, but for a write that was cut short.
 *
 * <pre>
 * | "RaftLog1" | entry | entry | ... | zeros, in the segment being written |
 * entry: | length: varint | protobuf | CRC-32C of both: int |
 * </pre>
 *
 * @param tornAt where the unfinished write begins, or -1
 */
record Segment(Path file, long first, long entries, int tornAt) {
  private static final Logger LOG = LoggerFactory.getLogger(Segment.class);
  private static final Pattern NAME = Pattern.compile("log_(?:inprogress_(\\d+)|(\\d+)-(\\d+))");
  private static final byte[] HEADER = "RaftLog1".getBytes(US_ASCII);

  /** The least that a disk writes as a whole. */
  private static final int SECTOR = 512;

  /** Every entry's protobuf begins with the tag of its term. */
  private static final byte TERM_TAG = 8;

  /** Returns nothing if the file is no segment, and throws if it is a damaged one. */
  static Optional<Segment> check(Path file) throws IOException {
    Matcher name = NAME.matcher(file.getFileName().toString());
    if (!name.matches()) {
      return Optional.empty();
    }
    boolean open = name.group(1) != null;
    long first = Long.parseLong(name.group(open ? 1 : 2));
    byte[] bytes = Files.readAllBytes(file);
    int written = bytes.length;
    while (written > 0 && bytes[written - 1] == 0) {
      written--;
    }
    int header = Math.min(written, HEADER.length);
    if (!Arrays.equals(bytes, 0, header, HEADER, 0, header)) {
      throw new DamageException(file, "its header is wrong");
    }

    int at = HEADER.length;
    long entries = 0;
    for (; at < written && isSound(bytes, at); at = (int) endOf(bytes, at)) {
      entries++;
    }
    if (at < written && !(open && isTorn(bytes, at, written))) {
      throw new DamageException(
          file, "entry " + (first + entries) + " at byte " + at + " is corrupt");
    }
    if (!open && first + entries <= Long.parseLong(name.group(3))) {
      throw new DamageException(file, "it ends before entry " + (first + entries));
    }
    return Optional.of(new Segment(file, first, entries, at < written ? at : -1));
  }

  void cutTornWrite() throws IOException {
    if (tornAt >= 0) {
      LOG.warn("Dropping a write that was cut short, at byte {} of {}", tornAt, file);
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        channel.truncate(tornAt).force(true);
      }
    }
  }

  /** An entry that is there in full, or has a sound one after it, was not cut short but altered. */
  private static boolean isTorn(byte[] bytes, int at, int written) {
    if (bytes[at] != 0 && endOf(bytes, at) <= written && !hasBlankSector(bytes, at)) {
      return false;
    }
    for (int later = at + 1; later < written; later++) {
      if (isSound(bytes, later)) {
        return false;
      }
    }
    return true;
  }

  /** A power cut can keep the end of an entry and lose its middle. */
  private static boolean hasBlankSector(byte[] bytes, int at) {
    byte[] blank = new byte[SECTOR];
    long end = endOf(bytes, at);
    for (int from = (at / SECTOR + 1) * SECTOR; from + SECTOR <= end; from += SECTOR) {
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
    int body = bodyOf(bytes, at);
    long length = 0;
    for (int i = body - 1; i >= at; i--) {
      length = length << 7 | (bytes[i] & 0x7F);
    }
    return body + length + Integer.BYTES;
  }

  private static int bodyOf(byte[] bytes, int at) {
    int last = at;
    while (bytes[last] < 0 && last - at < 4 && last + 1 < bytes.length) {
      last++;
    }
    return last + 1;
  }
}
