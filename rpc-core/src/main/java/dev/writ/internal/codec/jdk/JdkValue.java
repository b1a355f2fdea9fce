package dev.writ.internal.codec.jdk;

import dev.writ.internal.base.Printable;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Modifier;

/** One row of {@link JdkValues}: a class, and how its instances become bytes. Immutable. */
public final class JdkValue<T> {
  /** No class in Java has such a name, so no codec of an application has either. */
  private static final String PREFIX = "built-in.";

  interface Writer<T> {
    void write(DataOutput out, T value) throws IOException;
  }

  interface Reader<T> {
    T read(DataInput in) throws IOException;
  }

  private final Class<T> type;
  private final int footprint;
  private final Writer<T> writer;
  private final Reader<? extends T> reader;

  /** Whether an application can subclass it, and so add state that the bytes would lack. */
  private final boolean extensible;

  JdkValue(Class<T> type, int footprint, Writer<T> writer, Reader<? extends T> reader) {
    this.type = type;
    this.footprint = footprint;
    this.writer = writer;
    this.reader = reader;
    extensible = !Modifier.isFinal(type.getModifiers()) && type.getConstructors().length > 0;
  }

  public Class<T> type() {
    return type;
  }

  /** The name in a description, such as {@code built-in.LocalDate}. */
  public String wireName() {
    return PREFIX + type.getSimpleName();
  }

  /** What a value takes of the heap at least. Its reader charges whatever it takes beyond that. */
  public int footprint() {
    return footprint;
  }

  public void write(Object value, DataOutput out) throws IOException {
    if (extensible && value.getClass() != type) {
      throw new IOException(
          "A %s would arrive as a plain %s. Convert it to one first, or to a type that holds all of it."
              .formatted(value.getClass().getName(), type.getName()));
    }
    writer.write(out, type.cast(value));
  }

  public T read(DataInput in) throws IOException {
    try {
      return reader.read(in);
    } catch (RuntimeException e) {
      throw new IOException(
          "The data holds no valid " + type.getSimpleName() + ": " + Printable.of(e.getMessage()),
          e);
    }
  }
}
