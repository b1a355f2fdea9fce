package dev.writ.benchmarks.rpc.peers;

import com.google.common.io.ByteStreams;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.writ.benchmarks.rpc.load.Shape;
import io.grpc.Drainable;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Hands messages to gRPC by its fast paths. A byte array goes as it is, which saves a copy. */
record GrpcMarshaller(Shape shape) implements MethodDescriptor.Marshaller<Object> {
  /** Holds any message but a byte array. */
  private static final ThreadLocal<byte[]> SCRATCH =
      ThreadLocal.withInitial(() -> new byte[32 << 10]);

  @Override
  public InputStream stream(Object value) {
    if (value instanceof byte[] bytes) {
      return new Encoded(bytes);
    }
    try {
      byte[] scratch = SCRATCH.get();
      CodedOutputStream out = CodedOutputStream.newInstance(scratch);
      Protobuf.write(shape, value, out);
      return new Encoded(Arrays.copyOf(scratch, out.getTotalBytesWritten()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Object parse(InputStream in) {
    try {
      int length = in.available();
      byte[] bytes = shape == Shape.BYTES ? new byte[length] : SCRATCH.get();
      ByteStreams.readFully(in, bytes, 0, length);
      return shape == Shape.BYTES
          ? bytes
          : Protobuf.read(shape, CodedInputStream.newInstance(bytes, 0, length));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Encoded extends ByteArrayInputStream
      implements KnownLength, Drainable {
    Encoded(byte[] bytes) {
      super(bytes);
    }

    @Override
    public int drainTo(OutputStream target) throws IOException {
      int length = count - pos;
      target.write(buf, pos, length);
      pos = count;
      return length;
    }
  }
}
