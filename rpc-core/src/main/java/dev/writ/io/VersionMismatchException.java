package dev.writ.io;

import java.io.IOException;

/** The data has another version than the {@link VersionedWritable} that reads it. */
public class VersionMismatchException extends IOException {
  private static final long serialVersionUID = 1;

  public VersionMismatchException(byte expected, byte found) {
    super("Expected version " + expected + ", but the data has version " + found);
  }
}
