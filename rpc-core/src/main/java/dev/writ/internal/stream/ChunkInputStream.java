package dev.writ.internal.stream;

import dev.writ.internal.threads.IoLoops;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Iterator;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a peer's stream of byte arrays. It ends only where that stream has completed; after a
 * failure every read throws. One thread at a time reads, and any may close it.
 */
public final class ChunkInputStream extends InputStream {
  private final Flow.Publisher<?> publisher;
  private byte[] chunk = {};
  private int position;
  private @Nullable Iterator<?> rest;
  private volatile Cleaner.@Nullable Cleanable cancellation;
  private volatile boolean closed;

  /** Subscribes only when it is read, so that until then the peer's source is left alone. */
  public ChunkInputStream(Flow.Publisher<?> publisher) {
    this.publisher = publisher;
  }

  ChunkInputStream(byte[] first, Flow.Publisher<?> rest) {
    this(rest);
    chunk = first;
    subscribe();
  }

  /** Waits for the first chunk, and throws the failure that comes in its place. */
  public static InputStream open(Flow.Publisher<?> publisher) throws Throwable {
    ChunkInputStream opened = new ChunkInputStream(publisher);
    try {
      opened.advance();
      return opened;
    } catch (UncheckedIOException | CompletionException wrapper) {
      throw Objects.requireNonNullElse(wrapper.getCause(), wrapper);
    }
  }

  private Iterator<?> subscribe() {
    Stream<?> chunks = PullingSubscriber.stream(publisher);
    Iterator<?> each = chunks.iterator();
    rest = each;
    // A reader that is dropped would otherwise hold the peer's source open with the connection.
    cancellation = Dropped.CLEANER.register(this, chunks::close);
    if (closed) {
      close();
    }
    return each;
  }

  private boolean advance() {
    if (IoLoops.isIoThread()) {
      throw new IllegalStateException(
          "A call's InputStream blocks, so a @NonBlocking handler may not wait for it. Use another thread, or remove @NonBlocking.");
    }
    try {
      Iterator<?> each = rest != null ? rest : subscribe();
      if (!each.hasNext()) {
        return false;
      }
      chunk = (byte[]) each.next();
      position = 0;
      return true;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Waits for a byte, and returns false at the end. */
  private boolean fill() throws IOException {
    checkOpen();
    try {
      boolean more = true;
      while (more && position == chunk.length) {
        more = advance();
      }
      checkOpen(); // Closing ends the chunks too, but is not the end of the content.
      return more;
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    } catch (RuntimeException e) {
      throw asIoException(
          e instanceof CompletionException && e.getCause() != null ? e.getCause() : e);
    }
  }

  private static IOException asIoException(Throwable thrown) {
    IOException failure =
        thrown.getCause() instanceof InterruptedException
            ? new InterruptedIOException(thrown.getMessage())
            : new IOException(thrown.getMessage());
    failure.initCause(thrown);
    return failure;
  }

  private void checkOpen() throws IOException {
    if (closed) {
      throw new IOException("The stream is closed");
    }
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(chunk[position++]) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, target.length);
    if (length == 0) {
      return 0;
    } else if (!fill()) {
      return -1;
    }
    int count = Math.min(length, chunk.length - position);
    System.arraycopy(chunk, position, target, offset, count);
    position += count;
    return count;
  }

  @Override
  public int available() throws IOException {
    checkOpen();
    return chunk.length - position;
  }

  @Override
  public void close() {
    closed = true;
    Cleaner.Cleanable subscribed = cancellation;
    if (subscribed != null) {
      subscribed.clean();
    }
  }
}
