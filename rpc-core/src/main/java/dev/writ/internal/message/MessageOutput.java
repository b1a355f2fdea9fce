package dev.writ.internal.message;

import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import dev.writ.internal.base.TooLargeException;
import dev.writ.internal.codec.classes.PerThread;
import dev.writ.internal.codec.value.ValueOutput;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one message at a time into a {@link Payload}. A small one stays in the window; a large
 * one moves on into direct chunks. Each thread reuses one instance:
 *
 * <pre>{@code
 * try (MessageOutput out = MessageOutput.open(limit)) {
 *   out.writeInt(1);
 *   return out.finish();
 * }
 * }</pre>
 */
public final class MessageOutput extends ValueOutput {
  static final int WINDOW = 16 << 10;

  /** Past the limit bytes are only counted, to report the size, and only up to here. */
  private static final int LARGEST_COUNTED = (1 << 30) + WINDOW;

  /** Room for the few fields that usually follow a large array. */
  private static final int SLACK = 256;

  private static final PerThread<MessageOutput> REUSED = new PerThread<>(MessageOutput::new);

  private final List<ByteBuf> chunks = new ArrayList<>();
  private int limit;
  private boolean inUse;
  private long allocated;
  private long reserved;
  private @Nullable Meter meter;

  /** Has a say in the memory of a large message. */
  public interface Meter {
    /** Called before chunks take this many more bytes. It may wait, or refuse by throwing. */
    void grow(int bytes) throws IOException;
  }

  private MessageOutput() {
    super(256);
  }

  public static MessageOutput open(int limit) {
    return open(limit, null);
  }

  public static MessageOutput open(int limit, @Nullable Meter meter) {
    MessageOutput out = REUSED.get();
    if (out.inUse) {
      out = new MessageOutput(); // A user's write method is making a call.
    }
    out.inUse = true;
    out.limit = limit;
    out.meter = meter;
    return out;
  }

  /** What a chunk of this capacity may take, since the allocator rounds up. */
  public static int footprint(int capacity) {
    return IntMath.ceilingPowerOfTwo(capacity);
  }

  public Payload finish() throws IOException {
    if (size() > limit) {
      throw tooLarge("" + size());
    }
    if (moved == 0) {
      return ArrayPayload.of(Arrays.copyOf(window, cursor), usedClasses());
    }
    moveWindow(0);
    return new ChunkedPayload(chunks, moved, usedClasses());
  }

  @Override
  public void close() {
    dropChunks();
    if (window.length > WINDOW) {
      window = new byte[WINDOW];
    }
    cursor = 0;
    moved = 0;
    allocated = 0;
    reserved = 0;
    meter = null;
    inUse = false;
    resetValues();
  }

  @Override
  protected void makeRoom(int needed) throws IOException {
    if (needed > WINDOW - cursor) {
      moveWindow(Math.max(needed, size()));
    }
    if (needed > window.length - cursor) {
      window =
          Arrays.copyOf(window, Math.max(cursor + needed, Math.min(WINDOW, 4 * window.length)));
    }
  }

  @Override
  protected void writeLarge(byte[] bytes, int offset, int length) throws IOException {
    if (length <= WINDOW - cursor) {
      super.writeLarge(bytes, offset, length);
    } else {
      if ((long) size() + length <= limit) {
        reserve((long) size() + length + 4 * SLACK); // All at once, so that no half of it waits.
      }
      int expected = Math.max(SLACK, moved);
      moveWindow((long) length + expected);
      move(bytes, offset, length, expected);
    }
  }

  @Override
  public void setInt(int position, int value) {
    if (position >= moved) {
      super.setInt(position, value);
      return;
    }
    byte[] bytes = Ints.toByteArray(value);
    int end = moved;
    for (int i = chunks.size() - 1; i >= 0 && end > position; i--) {
      ByteBuf chunk = chunks.get(i);
      int start = end - chunk.writerIndex();
      for (int at = Math.max(start, position); at < Math.min(end, position + bytes.length); at++) {
        chunk.setByte(at - start, bytes[at - position]);
      }
      end = start;
    }
  }

  private void moveWindow(long expected) throws IOException {
    int count = cursor;
    cursor = 0;
    move(window, 0, count, expected);
  }

  /** Appends to the chunks, sizing a new one for the {@code expected} bytes that will follow. */
  private void move(byte[] bytes, int offset, int length, long expected) throws IOException {
    if (length > LARGEST_COUNTED - moved) {
      throw tooLarge("at least " + ((long) moved + length));
    }
    moved += length;
    if (moved > limit) {
      dropChunks();
      return;
    }
    for (int done = 0; done < length; ) {
      if (chunks.isEmpty() || !chunks.get(chunks.size() - 1).isWritable()) {
        int capacity = (int) Math.min(Payload.LARGEST_CHUNK, length - done + expected);
        allocated += footprint(capacity);
        reserve(allocated);
        chunks.add(Buffers.direct(capacity));
      }
      ByteBuf chunk = chunks.get(chunks.size() - 1);
      int count = Math.min(length - done, chunk.writableBytes());
      chunk.writeBytes(bytes, offset + done, count);
      done += count;
    }
  }

  private void reserve(long total) throws IOException {
    if (meter != null && total > reserved) {
      meter.grow(Ints.saturatedCast(total - reserved));
      reserved = total;
    }
  }

  private void dropChunks() {
    if (!chunks.isEmpty()) {
      chunks.forEach(ByteBuf::release);
      chunks.clear();
    }
  }

  private TooLargeException tooLarge(String size) {
    return new TooLargeException(
        size + " bytes are over the limit of " + limit + " (maxMessageBytes)");
  }
}
