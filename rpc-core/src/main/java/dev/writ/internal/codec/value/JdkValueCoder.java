package dev.writ.internal.codec.value;

import static dev.writ.internal.codec.classes.ReadScope.charge;

import dev.writ.internal.codec.bytes.Input;
import dev.writ.internal.codec.bytes.Output;
import dev.writ.internal.codec.jdk.JdkValue;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** One of the {@link dev.writ.internal.codec.jdk.JdkValues}. */
final class JdkValueCoder extends Coder {
  final JdkValue<?> format;

  /** Whether a count of the bytes comes first, as it does on the wire for any codec. */
  private final boolean counted;

  JdkValueCoder(JdkValue<?> format, boolean counted) {
    super(WireType.named(Kind.CODEC, format.wireName()));
    this.format = format;
    this.counted = counted;
  }

  @Override
  void write(Object value, DataOutput out, int depth) throws IOException {
    if (!counted) {
      format.write(value, out);
      return;
    }
    Output output = (Output) out;
    int position = output.size();
    output.writeInt(0);
    format.write(value, output);
    output.setInt(position, output.size() - position - Integer.BYTES);
  }

  @Override
  Object read(DataInput in, int depth) throws IOException {
    charge(in, format.footprint());
    if (!counted) {
      return format.read(in);
    }
    Input input = (Input) in;
    int announced = input.readInt();
    int before = input.remaining();
    Object value = format.read(input);
    int taken = before - input.remaining();
    if (taken != announced) {
      throw new IOException(
          "A %s takes %d bytes, but %d were announced".formatted(type, taken, announced));
    }
    return value;
  }
}
