package dev.writ.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.threads.IoLoops;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Publishes a user's {@link InputStream} in chunks, once, and closes it when that ends in any way.
 * It reads on the thread that requests and reuses its array, so its subscriber must be a {@link
 * StreamSender}. Thread-safe; its monitor guards the closing.
 */
public final class InputStreamPublisher implements Flow.Publisher<byte[]> {
  /** Small, because a sender does not know how low its peer has set the limit for a message. */
  private static final int CHUNK_BYTES = 16_000;

  /** More than a message needs beside its chunk. */
  private static final int OVERHEAD_BYTES = 16;

  private final InputStream source;
  private final int chunkBytes;
  private final boolean isResult;
  private final Executor executor;
  private final AtomicBoolean claimed = new AtomicBoolean();
  private volatile boolean stopped;
  private volatile boolean reading;
  private boolean closed;

  /**
   * Takes the source over.
   *
   * @param isResult whether to begin with an empty chunk, which lets the caller's method return
   */
  public InputStreamPublisher(
      InputStream source, boolean isResult, int messageLimit, Executor executor) {
    this.source = source;
    this.isResult = isResult;
    this.chunkBytes = Math.max(1, Math.min(CHUNK_BYTES, messageLimit - OVERHEAD_BYTES));
    this.executor = executor;
  }

  /** Whether the source is still as it was given, so that a call may send it. */
  public boolean isUnused() {
    return !claimed.get() && !stopped;
  }

  @Override
  public void subscribe(Flow.Subscriber<? super byte[]> subscriber) {
    if (claimed.getAndSet(true)) {
      Subscriptions.refuse(subscriber, new IllegalStateException("It can be sent only once"));
      return;
    }
    Chunks chunks = new Chunks(requireNonNull(subscriber));
    subscriber.onSubscribe(chunks);
    chunks.begin();
  }

  /**
   * Closes the source, on this thread unless that would hold up I/O or could wait for a read. Any
   * thread may call this, and more than once.
   */
  public void close() {
    stopped = true;
    if (reading || IoLoops.isIoThread()) {
      executor.execute(this::closeOrLog);
    } else {
      closeOrLog();
    }
  }

  private void closeOrLog() {
    try {
      closeOnce();
    } catch (Throwable thrown) {
      Subscriptions.failedLate(thrown);
    }
  }

  private synchronized void closeOnce() throws IOException {
    if (!closed) {
      closed = true;
      source.close();
    }
  }

  /** What a source does when it is closed under its reader is neither its end nor its failure. */
  private int read(byte[] buffer) throws IOException {
    reading = true;
    try {
      int count = stopped ? 0 : source.read(buffer, 0, buffer.length);
      if (!stopped) {
        return count;
      }
    } catch (IOException | RuntimeException e) {
      if (!stopped) {
        throw e;
      }
    } finally {
      reading = false;
    }
    throw new CancellationException("The call has ended");
  }

  private final class Chunks extends SerialSubscription<byte[]> {
    private boolean begun = !isResult;

    Chunks(Flow.Subscriber<? super byte[]> subscriber) {
      super(subscriber, Runnable::run);
    }

    @Override
    protected void deliver() {
      byte[] buffer = null; // Not a field, so that a resting stream holds none.
      while (!isOver() && hasDemand()) {
        if (begun) {
          buffer = buffer != null ? buffer : new byte[chunkBytes];
          deliverNext(buffer);
        } else {
          begun = true;
          emit(new byte[0]);
        }
      }
    }

    private void deliverNext(byte[] buffer) {
      try {
        int count = read(buffer);
        if (count >= 0) {
          emit(count == buffer.length ? buffer : Arrays.copyOf(buffer, count));
        } else {
          closeOnce(); // Some sources check their content only now, and so may still fail.
          finish(null);
        }
      } catch (IOException e) {
        finish(e);
      }
    }

    @Override
    protected void onEnded() {
      close();
    }
  }
}
