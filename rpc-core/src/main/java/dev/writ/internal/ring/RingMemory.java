package dev.writ.internal.ring;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/**
 * All access to a mapped file that the peer may rewrite or truncate. Owned by the event loop.
 *
 * <p>When a thread touches a page that a file has lost, the JVM skips the instruction and throws an
 * {@link InternalError} later, in whatever code runs by then. So each access is followed by a look
 * at the seal, which a truncation removes, and the error is made to surface here. A page can also
 * be lost while the seal stays, so {@link #surfaceFault}, which costs more, must follow the last
 * access before other code runs. There is no compare-and-set, since Java 17's interpreter does not
 * survive a fault in one.
 */
final class RingMemory {
  private static final VarHandle WORDS =
      MethodHandles.byteBufferViewVarHandle(long[].class, LITTLE_ENDIAN);

  final long key;

  private @Nullable ByteBuffer bytes;
  private int sealWord;

  /** Not a constant, so that no compiler can make an array of this size by itself. */
  private int zero;

  RingMemory(ByteBuffer bytes, long key) {
    this.bytes = bytes;
    this.key = key;
  }

  /** What the end of a file with this key holds. */
  static ByteBuffer sealOf(long key) {
    ByteBuffer seal = ByteBuffer.allocate(Layout.SEAL_WORDS * Long.BYTES).order(LITTLE_ENDIAN);
    for (int word = 0; word < Layout.SEAL_WORDS; word++) {
      seal.putLong(key + word);
    }
    return seal.flip();
  }

  /** Whoever gets a value sees all that was written before it was {@link #set}. */
  long get(int offset) throws IOException {
    ByteBuffer mapped = mapped();
    try {
      long value = (long) WORDS.getAcquire(mapped, offset);
      checkSeal(mapped);
      return value;
    } catch (InternalError fault) {
      throw damaged(fault);
    }
  }

  void set(int offset, long value) throws IOException {
    ByteBuffer mapped = mapped();
    try {
      WORDS.setRelease(mapped, offset, value);
      checkSeal(mapped);
    } catch (InternalError fault) {
      throw damaged(fault);
    }
  }

  /** Copies what remains of a buffer, whose position stays. */
  void copyIn(int offset, ByteBuffer from) throws IOException {
    copy(from, from.position(), mapped(), offset, from.remaining());
  }

  /** Fills what remains of a buffer, whose position stays. */
  void copyOut(int offset, ByteBuffer to) throws IOException {
    copy(mapped(), offset, to, to.position(), to.remaining());
  }

  private void copy(ByteBuffer from, int fromOffset, ByteBuffer to, int toOffset, int length)
      throws IOException {
    try {
      to.put(toOffset, from, fromOffset, length);
      checkSeal(mapped());
    } catch (InternalError fault) {
      throw damaged(fault);
    }
  }

  /** Fails now if an earlier access on this thread has faulted. */
  void surfaceFault() throws IOException {
    try {
      // Java 17 throws a pending error only after a call into the JVM, which this always is.
      byte[][] unused = new byte[zero][zero];
    } catch (InternalError fault) {
      throw damaged(fault);
    }
  }

  /** Must come before the file is unmapped, after which any access would crash the JVM. */
  void forget() {
    bytes = null;
  }

  private ByteBuffer mapped() throws IOException {
    if (bytes == null) {
      throw new ClosedChannelException();
    }
    return bytes;
  }

  /** The words take turns, since a skipped load may leave the last one in its register. */
  private void checkSeal(ByteBuffer mapped) throws IOException {
    int word = sealWord++ & (Layout.SEAL_WORDS - 1);
    if ((long) WORDS.getAcquire(mapped, Layout.SEAL + word * Long.BYTES) != key + word) {
      surfaceFault();
      throw damaged(null);
    }
  }

  private static IOException damaged(@Nullable InternalError fault) {
    return new IOException("the shared memory was truncated or overwritten", fault);
  }
}
