package dev.writ.internal.message;

import com.google.common.util.concurrent.Runnables;
import dev.writ.internal.codec.value.PeerClasses;
import dev.writ.internal.codec.value.ValueInput;
import io.netty.buffer.ByteBuf;

/**
 * The bytes of one message, which never change: an array if they are few, and otherwise chunks that
 * the socket reads and writes without another copy. Whoever is handed a payload must {@link
 * #release} it or hand it on.
 */
public abstract sealed class Payload permits ArrayPayload, ChunkedPayload {
  public static final int LARGEST_CHUNK = 256 << 10;
  public static final int[] NO_CLASSES = {};

  public static Payload of(byte[] array) {
    return new ArrayPayload(array);
  }

  /** No bytes. It need not be released. */
  public static Payload empty() {
    return ArrayPayload.EMPTY;
  }

  public abstract int size();

  /** The sender's indexes of the classes that the receiver must know to read these bytes. */
  public abstract int[] classes();

  /** Reads the bytes from the start, until the payload is released. */
  public abstract ValueInput input(PeerClasses peerClasses);

  /** Like {@link #input}, but good only for one read by a {@code Reader} on this thread. */
  public ValueInput inputForReader(PeerClasses peerClasses) {
    return input(peerClasses);
  }

  /** The bytes in an array, which must not be changed. */
  public abstract byte[] bytes();

  /** The same bytes in a payload that may be kept, and dropped without being released. */
  public abstract Payload onHeap();

  /** Releases this payload in exchange for one {@link #onHeap}. */
  public final Payload moveToHeap() {
    try {
      return onHeap();
    } finally {
      release();
    }
  }

  /**
   * Exchanges this payload for one in direct memory that its sender has counted already. It must
   * not be retained, since {@link #release} runs {@code giveBack}.
   */
  public abstract Payload countedUntilReleased(Runnable giveBack);

  /** Whether its sender counts it, so that no other budget needs to. */
  public boolean isCounted() {
    return false;
  }

  /** Takes over from {@link #release} the action that ends the sender's count, if there is one. */
  public Runnable takeCount() {
    return Runnables.doNothing();
  }

  /** Whether copying into a batch is cheaper than a write of its own. */
  public abstract boolean isSmall();

  public abstract int chunkCount();

  /** A view of one chunk, which the caller releases. */
  public abstract ByteBuf chunk(int index);

  public abstract Payload retain();

  public abstract void release();
}
