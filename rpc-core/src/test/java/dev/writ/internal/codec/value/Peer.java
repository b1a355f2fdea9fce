package dev.writ.internal.codec.value;

import com.google.common.reflect.TypeToken;
import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.codec.classes.Access;
import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.io.Codec;
import dev.writ.rpc.Added;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One side of a call that carries one value. Its windows are tiny, so that values cross their edges
 * as they do in a large message.
 */
final class Peer {

  final Values values;
  final Tuple tuple;

  Peer(Type type, Values values) {
    this.values = values;
    try {
      tuple = values.typesOf(Peer.class, List.of(type)).tuple(List.of(type));
    } catch (UnsendableException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  static Peer of(Type type) {
    return new Peer(type, new SharedSettings().values());
  }

  static Peer of(TypeToken<?> type) {
    return of(type.getType());
  }

  static <T> Peer withCodec(Type type, Class<T> coded, Codec<T> codec) {
    return new Peer(type, new Values(Map.of(coded, codec), Set.of(), Set.of(), null, Added.class));
  }

  Object echo(Object value) throws IOException {
    return send(value, this);
  }

  Object send(Object value, Peer receiver) throws IOException {
    Spilling out = new Spilling();
    tuple.writeOne(value, out);
    PeerClasses classes = new PeerClasses();
    for (int index : out.usedClasses()) {
      classes.define(index, values.className(index));
    }
    return receiver.tuple.readerFor(tuple.description()).readOne(new Sliding(out.bytes(), classes));
  }

  byte[] write(Object value) throws IOException {
    Spilling out = new Spilling();
    tuple.writeOne(value, out);
    return out.bytes();
  }

  Object read(byte[] bytes) throws IOException {
    return read(tuple.description(), bytes);
  }

  Object read(byte[] description, byte[] bytes) throws IOException {
    return tuple
        .readerFor(description)
        .readOne(new ValueInput(bytes, 0, bytes.length, new PeerClasses()));
  }

  /** What reading the value takes of the decoding budget, beyond the bytes of its message. */
  long chargeFor(Object value) throws IOException {
    return chargeFor(value, this);
  }

  long chargeFor(Object value, Peer receiver) throws IOException {
    byte[] bytes = write(value);
    HeldMemory held = new HeldMemory();
    ValueInput in = new ValueInput(bytes, 0, bytes.length, new PeerClasses());
    receiver.tuple.readerFor(tuple.description()).readOne(in, held);
    try {
      long free = 2 << 10;
      return Access.open(HeldMemory.class.getDeclaredField("bytes")).getLong(held)
          + free
          - bytes.length;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    } finally {
      held.releaseMemory();
    }
  }

  private static final class Spilling extends ValueOutput {
    private final Spilled spilled = new Spilled();

    Spilling() {
      super(16);
    }

    @Override
    protected void makeRoom(int needed) {
      spilled.write(window, 0, cursor);
      moved += cursor;
      cursor = 0;
      window = new byte[Math.max(16, needed)];
    }

    @Override
    public void setInt(int position, int value) {
      makeRoom(0);
      spilled.setInt(position, value);
    }

    byte[] bytes() {
      makeRoom(0);
      return spilled.toByteArray();
    }
  }

  private static final class Spilled extends ByteArrayOutputStream {
    void setInt(int position, int value) {
      ByteBuffer.wrap(buf).putInt(position, value);
    }
  }

  private static final class Sliding extends ValueInput {
    private final byte[] all;
    private int next;

    Sliding(byte[] all, PeerClasses classes) {
      super(new byte[16], 0, 0, classes);
      this.all = all;
      beyond = all.length;
    }

    @Override
    protected void readBeyond(byte[] target, int offset, int length) {
      System.arraycopy(all, next, target, offset, length);
      next += length;
    }
  }
}
