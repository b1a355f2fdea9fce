package dev.writ.internal.codec.value;

import static dev.writ.internal.codec.classes.ReadScope.charge;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;

/** A class that travels as a plainer one, as a {@code TreeSet} does as a {@code Set}. */
final class ConvertingCoder extends Coder {
  /** The way between a declared class and the plain one. Thread-safe. */
  interface Conversion {
    Object toPlain(Object value) throws IOException;

    Object fromPlain(Object plain) throws IOException;

    /** What {@link #fromPlain} takes of the heap. */
    long footprint(Object plain);
  }

  private final String place;
  private final Coder plain;
  private final Conversion conversion;

  ConvertingCoder(String place, Coder plain, Conversion conversion) {
    super(plain.type);
    this.place = place;
    this.plain = plain;
    this.conversion = conversion;
  }

  @Override
  void write(Object value, DataOutput out, int depth) throws IOException {
    plain.write(conversion.toPlain(value), out, depth);
  }

  @Override
  Object read(DataInput in, int depth) throws IOException {
    Object value = plain.read(in, depth);
    charge(in, conversion.footprint(value));
    return conversion.fromPlain(value);
  }

  @Override
  Coder evolve(WireType peer, Evolution evolution) throws IOException {
    return new ConvertingCoder(place, evolution.adapt(plain, peer, place), conversion);
  }

  @Override
  Object absent() {
    try {
      return conversion.fromPlain(Objects.requireNonNull(plain.absent()));
    } catch (IOException e) {
      throw new UncheckedIOException("Any container can be empty", e);
    }
  }

  long footprintOfAbsent() {
    return conversion.footprint(Objects.requireNonNull(plain.absent()));
  }
}
