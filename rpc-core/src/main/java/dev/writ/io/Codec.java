package dev.writ.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Turns the values of one type into bytes and back. Implement it to send a type that is not a
 * Writable or a record. One codec serves all threads at once.
 */
public interface Codec<T> {
  /** Writes {@code value}, which is not null. */
  void write(T value, DataOutput out) throws IOException;

  /** Reads a value, taking exactly the bytes that {@link #write} gave. */
  T read(DataInput in) throws IOException;
}
