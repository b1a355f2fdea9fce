package dev.writ.nameserver.storage;

import dev.writ.nameserver.registry.Registry;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * A registry in a file of its own.
 *
 * <pre>
 * | format: int | its image | CRC-32C of all before it: int |
 * </pre>
 */
public final class SnapshotFile {
  private static final int BUFFER_BYTES = 64 * 1024;

  private SnapshotFile() {}

  /** Makes the file appear whole and on disk, or not at all. */
  public static void write(Path file, Registry.Image image) throws IOException {
    Durable.replace(
        file,
        raw -> {
          CheckedOutputStream checked = new CheckedOutputStream(raw, new CRC32C());
          DataOutputStream out =
              new DataOutputStream(new BufferedOutputStream(checked, BUFFER_BYTES));
          out.writeInt(Identity.FORMAT);
          image.write(out);
          out.flush();
          out.writeInt((int) checked.getChecksum().getValue());
          out.flush();
        });
  }

  /** Reads a file that is known to be sound: {@link #verify} has checked it. */
  public static void read(Path file, Registry registry) throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES))) {
      Identity.checkFormat(file, in.readInt());
      registry.restore(in);
    }
  }

  /** Throws unless the file is as it was written. */
  public static void verify(Path file) throws IOException {
    long left = Files.size(file) - Integer.BYTES;
    if (left < Integer.BYTES) {
      throw new DamageException(file, "it is cut short");
    }
    CRC32C checksum = new CRC32C();
    try (DataInputStream in =
        new DataInputStream(new CheckedInputStream(Files.newInputStream(file), checksum))) {
      int format = in.readInt();
      byte[] buffer = new byte[BUFFER_BYTES];
      for (left -= Integer.BYTES; left > 0; left -= BUFFER_BYTES) {
        in.readFully(buffer, 0, (int) Math.min(left, BUFFER_BYTES));
      }
      int computed = (int) checksum.getValue();
      if (in.readInt() != computed) {
        throw new DamageException(file, "its checksum is wrong");
      }
      Identity.checkFormat(file, format);
    }
  }
}
