package dev.writ.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.base.Time;
import dev.writ.internal.message.Buffers;
import dev.writ.internal.message.Payload;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.collection.LongObjectHashMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one connection has yet to send. The frames of one turn of the event loop go out in one
 * buffer and one write. While the socket is full, messages wait here, where they are counted and
 * can be withdrawn. A large one goes in parts, with other calls' messages between them.
 *
 * <p>Owned by the connection's event loop.
 */
public final class Outbox {
  /** Writes what comes before a message or a part of it, at the moment that it is sent. */
  public interface Head {
    void write(ByteBuf out, long callId, int size);
  }

  /** The largest message that is sent in one frame on a wire that has parts. */
  public static final int LARGEST_WHOLE = Payload.LARGEST_CHUNK;

  private static final int FULL_BATCH = 64 << 10;
  private static final int QUEUE_ENTRY_BYTES = 256;

  private final Link link;
  private final Channel channel;
  private final Runnable flush = this::flush;
  private final Deque<Queued> whole = new ArrayDeque<>(0);

  /** Messages that go in parts, and those that must stay behind one of the same call. */
  private final Deque<Queued> parted = new ArrayDeque<>(0);

  private final LongObjectHashMap<Queued> lastParted = new LongObjectHashMap<>(1);
  private @Nullable ByteBuf batch;
  private int lastBatchSize;
  private boolean flushScheduled;
  private long queuedSoFar;
  private long unflushedBytes;
  private volatile long lastDrained;
  private @Nullable ChannelFuture lastWrite;

  Outbox(Link link) {
    this.link = link;
    this.channel = link.channel();
  }

  /** A message that is not yet wholly with the socket. */
  public final class Queued {
    private final long callId;
    private final Head head;
    private final @Nullable Head partHead;
    private final int cost;
    private final long order = queuedSoFar++;
    private @Nullable Payload payload;
    private @Nullable Runnable whenGone;
    private int nextChunk;
    private boolean sent;

    private Queued(long callId, Head head, @Nullable Head partHead, Payload payload) {
      this.callId = callId;
      this.head = head;
      this.partHead = partHead;
      this.payload = payload;
      this.cost = QUEUE_ENTRY_BYTES + (payload.isCounted() ? 0 : payload.size());
      link.memory().take(cost);
    }

    /** Stops the message, and tells whether the peer is now sure never to get all of it. */
    public boolean withdraw() {
      assert link.isOwner();
      free();
      first(whole);
      first(parted);
      return !sent;
    }

    /** Whether the peer may hold some parts of the message. */
    public boolean isBegun() {
      return nextChunk > 0;
    }

    void whenGone(Runnable action) {
      if (payload == null) {
        action.run();
      } else {
        whenGone = action;
      }
    }

    private void free() {
      if (payload != null) {
        link.memory().giveBack(cost);
        payload.release();
        payload = null;
        if (lastParted.get(callId) == this) {
          lastParted.remove(callId);
        }
        if (whenGone != null) {
          whenGone.run();
        }
      }
    }

    /** Writes the next part, or all of the message if it has no parts. */
    private void advance() {
      Payload message = requireNonNull(payload);
      if (partHead == null) {
        sent = true;
        writeWhole(callId, head, message);
      } else {
        if (nextChunk == 0) {
          head.write(batch(), callId, message.size());
        }
        ByteBuf chunk = message.chunk(nextChunk++);
        sent = nextChunk == message.chunkCount();
        partHead.write(batch(), callId, chunk.readableBytes());
        writeChunk(message, nextChunk - 1, chunk);
      }
      if (sent) {
        free();
      }
    }
  }

  /**
   * Sends a message after those of the same call, and releases its payload.
   *
   * @param partHead how to frame its parts, or null to send it whole
   * @return null if it is with the socket already
   */
  public @Nullable Queued send(long callId, Head head, Payload payload, @Nullable Head partHead) {
    assert link.isOwner();
    boolean behindParts = partHead != null || (!parted.isEmpty() && lastParted.containsKey(callId));
    Queued queued = null;
    try {
      if (!behindParts && whole.isEmpty() && channel.isWritable() && link.isOpen()) {
        writeWhole(callId, head, payload);
      } else {
        queued = new Queued(callId, head, partHead, payload);
        enqueue(queued, behindParts);
      }
    } catch (Throwable e) {
      if (queued != null) {
        queued.free();
      }
      link.abort(e);
    } finally {
      if (queued == null) {
        payload.release();
      }
    }
    return queued;
  }

  private void enqueue(Queued queued, boolean behindParts) {
    if (!link.isOpen()) {
      queued.free();
    } else if (behindParts) {
      parted.add(queued);
      lastParted.put(queued.callId, queued);
    } else {
      whole.add(queued);
    }
    flushSoon();
  }

  /** Sends a frame that belongs to no call, ahead of whatever waits. */
  public void sendNow(Consumer<ByteBuf> frame) {
    assert link.isOwner();
    if (link.isOpen()) {
      try {
        frame.accept(batch());
        flushSoon();
      } catch (Throwable e) {
        link.abort(e); // Half a frame may have been written.
      }
    }
  }

  /** How many messages wait for room in the socket. */
  public int backlog() {
    return whole.size() + parted.size();
  }

  /** When, by {@link Time#now}, the peer last made room in a full socket. Any thread may ask. */
  public long lastDrained() {
    return lastDrained;
  }

  /** Whether the socket has taken everything. */
  public boolean isEmpty() {
    return backlog() == 0 && batch == null && (lastWrite == null || lastWrite.isDone());
  }

  private void writeWhole(long callId, Head head, Payload payload) {
    ByteBuf out = batch();
    head.write(out, callId, payload.size());
    if (payload.isSmall()) {
      out.ensureWritable(payload.size()).writeBytes(payload.bytes());
      if (out.writerIndex() >= FULL_BATCH) {
        writeBatch();
      }
    } else {
      for (int i = 0; i < payload.chunkCount(); i++) {
        writeChunk(payload, i, payload.chunk(i));
      }
    }
    flushSoon();
  }

  private ByteBuf batch() {
    if (batch == null) {
      batch = Buffers.direct(Math.max(512, lastBatchSize + lastBatchSize / 4));
    }
    return batch;
  }

  private void writeBatch() {
    ByteBuf full = batch;
    if (full != null) {
      batch = null;
      lastBatchSize = full.readableBytes();
      write(full);
    }
  }

  /** A payload that its sender counts stays in that count until the socket has taken it. */
  private void writeChunk(Payload payload, int index, ByteBuf chunk) {
    writeBatch();
    if (!payload.isCounted()) {
      write(chunk);
      return;
    }
    lastWrite = channel.write(chunk);
    if (index == payload.chunkCount() - 1) {
      afterLastWrite(payload.takeCount());
    }
  }

  private void write(ByteBuf bytes) {
    unflushedBytes += bytes.readableBytes();
    lastWrite = channel.write(bytes);
  }

  void flushSoon() {
    if (!flushScheduled && link.isOpen()) {
      flushScheduled = true;
      channel.eventLoop().execute(flush);
    }
  }

  /** Moves what the socket has room for, then lets the loop read before it moves more. */
  void flush() {
    assert link.isOwner();
    try {
      boolean more = channel.isWritable();
      while (more) {
        // One part, then all small messages, and so on: neither kind can starve the other.
        more = !parted.isEmpty();
        if (isTurnOfParted()) {
          advance(parted);
        }
        while (advance(whole)) {
          if (!channel.isWritable()) {
            break;
          }
        }
        more &= channel.isWritable();
      }
      flushScheduled = false;
      writeBatch();
      flushChannel();
    } catch (Throwable e) {
      link.abort(e);
    }
  }

  /** A large item must not overtake the small ones that its stream sent before it. */
  private boolean isTurnOfParted() {
    Queued large = first(parted);
    Queued small = first(whole);
    return large != null && (small == null || large.order < small.order);
  }

  private static boolean advance(Deque<Queued> queue) {
    Queued next = first(queue);
    if (next != null) {
      next.advance();
      first(queue);
    }
    return next != null;
  }

  /** Drops the finished and withdrawn messages at the front, and returns the one after them. */
  private static @Nullable Queued first(Deque<Queued> queue) {
    while (!queue.isEmpty() && queue.peek().payload == null) {
      queue.poll();
    }
    return queue.peek();
  }

  private void flushChannel() {
    long bytes = unflushedBytes;
    unflushedBytes = 0;
    ChannelFuture write = lastWrite;
    if (bytes > 0 && write != null) {
      channel.flush();
      if (!write.isDone()) {
        link.memory().take(bytes);
        write.addListener(done -> written(bytes, done.cause()));
      } else if (!write.isSuccess()) {
        link.abort(write.cause());
      }
    }
    link.sent();
  }

  private void written(long bytes, @Nullable Throwable failure) {
    link.memory().giveBack(bytes);
    if (failure != null) {
      link.abort(failure);
    } else {
      lastDrained = Time.now();
      link.silence().heard(); // Only a peer that reads makes room in a full socket.
      link.sent();
    }
  }

  /** Runs an action once the socket has taken, or failed to take, all that was flushed. */
  void afterLastWrite(Runnable action) {
    if (lastWrite == null) {
      action.run();
    } else {
      lastWrite.addListener(done -> action.run());
    }
  }

  void discard() {
    whole.forEach(Queued::free);
    parted.forEach(Queued::free);
    whole.clear();
    parted.clear();
    if (batch != null) {
      batch.release();
      batch = null;
    }
  }
}
