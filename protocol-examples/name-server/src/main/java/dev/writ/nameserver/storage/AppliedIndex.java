package dev.writ.nameserver.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A file with the index of the last entry applied, by which damage to the end of the log is told
 * from a torn write. It is overwritten before each write is acknowledged, but synced only now and
 * then: it is exact after the process dies, and may lag after a power cut. One thread advances it.
 */
final class AppliedIndex implements Closeable {
  private final FileChannel file;
  private volatile long index;
  private long synced; // owned by the thread that syncs

  AppliedIndex(Path path) throws IOException {
    index = read(path);
    if (index < 0) {
      Durable.replace(path, out -> out.write(bytesOf(-1)));
    }
    file = FileChannel.open(path, StandardOpenOption.WRITE);
  }

  /** Returns -1 if nothing has been noted. */
  static long read(Path path) throws IOException {
    try {
      return Files.exists(path) ? Long.parseLong(Files.readString(path).strip()) : -1;
    } catch (NumberFormatException | CharacterCodingException e) {
      throw new DamageException(path, "it holds no index");
    }
  }

  /** A restart applies old entries again, and those leave it as it is. */
  void advance(long applied) throws IOException {
    if (applied > index) {
      file.write(ByteBuffer.wrap(bytesOf(applied)), 0);
      index = applied;
    }
  }

  void sync() throws IOException {
    long written = index;
    if (written > synced) {
      file.force(false);
      synced = written;
    }
  }

  /** Always of one length, so that a write changes one sector and needs no room. */
  private static byte[] bytesOf(long index) {
    String digits = Long.toString(index);
    return (" ".repeat(19 - digits.length()) + digits + "\n").getBytes(US_ASCII);
  }

  @Override
  public void close() throws IOException {
    try (file) {
      file.force(false);
    }
  }
}
