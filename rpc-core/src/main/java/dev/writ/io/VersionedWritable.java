package dev.writ.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A value that starts with a version byte. A subclass calls these methods before its own fields.
 */
public abstract class VersionedWritable implements Writable {
  public abstract byte getVersion();

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeByte(getVersion());
  }

  /**
   * Reads the version byte.
   *
   * @throws VersionMismatchException if it is not {@link #getVersion}
   */
  @Override
  public void readFields(DataInput in) throws IOException {
    byte found = in.readByte();
    if (found != getVersion()) {
      throw new VersionMismatchException(getVersion(), found);
    }
  }
}
