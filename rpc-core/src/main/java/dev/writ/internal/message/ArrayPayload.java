package dev.writ.internal.message;

import dev.writ.internal.codec.value.PeerClasses;
import dev.writ.internal.codec.value.ValueInput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;

/** A payload on the heap. Each call makes two, so the usual one has a single field. */
sealed class ArrayPayload extends Payload {
  static final Payload EMPTY = new ArrayPayload(new byte[0]);

  private final byte[] array;

  ArrayPayload(byte[] array) {
    this.array = array;
  }

  static Payload of(byte[] array, int[] classes) {
    return classes.length == 0 ? new ArrayPayload(array) : new WithClasses(array, classes);
  }

  @Override
  public int size() {
    return array.length;
  }

  @Override
  public int[] classes() {
    return NO_CLASSES;
  }

  @Override
  public ValueInput input(PeerClasses peerClasses) {
    return new ValueInput(array, 0, array.length, peerClasses);
  }

  @Override
  public ValueInput inputForReader(PeerClasses peerClasses) {
    return ValueInput.borrow(array, peerClasses);
  }

  @Override
  public byte[] bytes() {
    return array;
  }

  @Override
  public Payload onHeap() {
    return this;
  }

  @Override
  public Payload countedUntilReleased(Runnable giveBack) {
    List<ByteBuf> chunks = new ArrayList<>(1);
    chunks.add(Buffers.direct(array.length).writeBytes(array));
    return new ChunkedPayload(chunks, array.length, classes()).countedUntilReleased(giveBack);
  }

  @Override
  public boolean isSmall() {
    return array.length <= MessageOutput.WINDOW;
  }

  @Override
  public int chunkCount() {
    return (array.length + LARGEST_CHUNK - 1) / LARGEST_CHUNK;
  }

  @Override
  public ByteBuf chunk(int index) {
    int start = index * LARGEST_CHUNK;
    return Unpooled.wrappedBuffer(array, start, Math.min(LARGEST_CHUNK, array.length - start));
  }

  @Override
  public Payload retain() {
    return this;
  }

  @Override
  public void release() {}

  private static final class WithClasses extends ArrayPayload {
    private final int[] classes;

    WithClasses(byte[] array, int[] classes) {
      super(array);
      this.classes = classes;
    }

    @Override
    public int[] classes() {
      return classes;
    }
  }
}
