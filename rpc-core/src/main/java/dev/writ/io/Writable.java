package dev.writ.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A value that turns itself into bytes and back. It needs a no-argument constructor to be read. */
public interface Writable {
  /** Writes this value's fields. */
  void write(DataOutput out) throws IOException;

  /**
   * Replaces this value with the next one in the input, taking exactly what {@link #write} gave.
   */
  void readFields(DataInput in) throws IOException;
}
