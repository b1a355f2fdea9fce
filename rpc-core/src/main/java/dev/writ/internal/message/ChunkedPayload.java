package dev.writ.internal.message;

import dev.writ.internal.codec.value.PeerClasses;
import dev.writ.internal.codec.value.ValueInput;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A payload in direct buffers, each of which holds its bytes from index 0 on. */
public final class ChunkedPayload extends Payload {
  private final List<ByteBuf> chunks;
  private final int size;
  private final int[] classes;
  private @Nullable Runnable giveBack;

  /** Takes the chunks out of the list. */
  public ChunkedPayload(List<ByteBuf> gathered, int size, int[] classes) {
    this.chunks = List.copyOf(gathered);
    this.size = size;
    this.classes = classes;
    gathered.clear();
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int[] classes() {
    return classes;
  }

  @Override
  public ValueInput input(PeerClasses peerClasses) {
    return new ChunkInput(chunks, size, peerClasses);
  }

  @Override
  public byte[] bytes() {
    byte[] joined = new byte[size];
    int at = 0;
    for (ByteBuf chunk : chunks) {
      chunk.getBytes(0, joined, at, chunk.writerIndex());
      at += chunk.writerIndex();
    }
    return joined;
  }

  @Override
  public Payload onHeap() {
    return ArrayPayload.of(bytes(), classes);
  }

  @Override
  public Payload countedUntilReleased(Runnable giveBack) {
    this.giveBack = giveBack;
    return this;
  }

  @Override
  public boolean isCounted() {
    return giveBack != null;
  }

  @Override
  public Runnable takeCount() {
    Runnable action = giveBack;
    giveBack = null;
    return action != null ? action : super.takeCount();
  }

  @Override
  public boolean isSmall() {
    return false;
  }

  @Override
  public int chunkCount() {
    return chunks.size();
  }

  @Override
  public ByteBuf chunk(int index) {
    return chunks.get(index).retainedDuplicate();
  }

  @Override
  public Payload retain() {
    chunks.forEach(ByteBuf::retain);
    return this;
  }

  @Override
  public void release() {
    chunks.forEach(ByteBuf::release);
    if (giveBack != null) {
      takeCount().run();
    }
  }
}
