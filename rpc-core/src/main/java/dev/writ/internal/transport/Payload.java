package dev.writ.internal.transport;

import dev.writ.internal.value.PeerClasses;
import dev.writ.internal.value.ValueInput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one message, which never change: an array if they are few, and otherwise chunks that
 * the socket reads and writes without another copy. Whoever is handed a payload must {@link
 * #release} it or hand it on.
 */
public final class Payload {
  static final int LARGEST_CHUNK = 256 << 10;

  private record Chunks(List<ByteBuf> buffers, int size) {}

  private static final Chunks NO_CHUNKS = new Chunks(List.of(), 0);
  private static final int[] NO_CLASSES = {};

  public static final Payload EMPTY = of(new byte[0]);

  private final byte @Nullable [] array;
  private final Chunks chunks;
  private final int[] classes;

  Payload(byte[] array, int[] classes) {
    this.array = array;
    this.chunks = NO_CHUNKS;
    this.classes = classes;
  }

  Payload(List<ByteBuf> chunks, int size, int[] classes) {
    this.array = null;
    this.chunks = new Chunks(chunks, size);
    this.classes = classes;
  }

  public static Payload of(byte[] array) {
    return new Payload(array, NO_CLASSES);
  }

  static Payload of(List<ByteBuf> chunks, int size) {
    return new Payload(chunks, size, NO_CLASSES);
  }

  public int size() {
    return array != null ? array.length : chunks.size;
  }

  /** The sender's indexes of the classes that the receiver must know to read these bytes. */
  public int[] classes() {
    return classes;
  }

  /** Reads the bytes from the start, until the payload is released. */
  public ValueInput input(PeerClasses peerClasses) {
    return array != null
        ? new ValueInput(array, 0, size(), peerClasses)
        : new ChunkInput(chunks.buffers, size(), peerClasses);
  }

  /** Like {@link #input}, but good only for one read by a {@code Reader} on this thread. */
  public ValueInput inputForReader(PeerClasses peerClasses) {
    return array != null ? ValueInput.borrow(array, peerClasses) : input(peerClasses);
  }

  /** The bytes in an array, which must not be changed. */
  public byte[] bytes() {
    if (array != null) {
      return array;
    }
    byte[] joined = new byte[size()];
    int at = 0;
    for (ByteBuf chunk : chunks.buffers) {
      chunk.getBytes(0, joined, at, chunk.writerIndex());
      at += chunk.writerIndex();
    }
    return joined;
  }

  /** The same bytes in a payload that may be kept, and dropped without being released. */
  public Payload onHeap() {
    return array != null ? this : new Payload(bytes(), classes);
  }

  /** Releases this payload in exchange for one {@link #onHeap}. */
  public Payload moveToHeap() {
    try {
      return onHeap();
    } finally {
      release();
    }
  }

  /** Whether copying into a batch is cheaper than a write of its own. */
  boolean isSmall() {
    return array != null && size() <= MessageOutput.WINDOW;
  }

  int chunkCount() {
    return array != null ? (size() + LARGEST_CHUNK - 1) / LARGEST_CHUNK : chunks.buffers.size();
  }

  /** A view of one chunk, which the caller releases. */
  ByteBuf chunk(int index) {
    if (array == null) {
      return chunks.buffers.get(index).retainedDuplicate();
    }
    int start = index * LARGEST_CHUNK;
    return Unpooled.wrappedBuffer(array, start, Math.min(LARGEST_CHUNK, size() - start));
  }

  public Payload retain() {
    if (array == null) {
      chunks.buffers.forEach(ByteBuf::retain);
    }
    return this;
  }

  public void release() {
    if (array == null) {
      chunks.buffers.forEach(ByteBuf::release);
    }
  }
}
