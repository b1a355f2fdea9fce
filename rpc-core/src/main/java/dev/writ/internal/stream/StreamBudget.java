package dev.writ.internal.stream;

import dev.writ.internal.message.Budget;
import dev.writ.internal.transport.StreamThrottle;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides how far the incoming streams of one client or server may run ahead of their subscribers.
 * Together they may reserve half of its memory, so that slow subscribers leave room for calls. Its
 * outgoing streams may hold back items of the same total. Thread-safe; streams that race may
 * overshoot by one window each.
 */
public final class StreamBudget {
  /** A stream gets this fraction of what is free, so that there is always some for the next. */
  private static final int SHARES = 8;

  final Budget memory;

  private final long limit;
  private final AtomicLong reserved = new AtomicLong();

  /** The part of it that windows have beyond their usual size. */
  private final AtomicLong reservedByGrowth = new AtomicLong();

  private final AtomicLong heldBack = new AtomicLong();

  /** The same with each connection's part capped, so that one alone does not slow the others. */
  private final AtomicLong heldBackCapped = new AtomicLong();

  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private final Map<Reference<?>, Window> ended = new ConcurrentHashMap<>();

  /** Items that have come and not been taken are counted in {@code memory}. */
  public StreamBudget(Budget memory) {
    this.memory = memory;
    this.limit = memory.limit() / 2;
  }

  /**
   * Whether a stream whose items have no known size yet may run ahead. Its first item may be large,
   * so only a few streams may, and fewer before their subscriber asks for an item.
   */
  boolean allowsHeadStart(boolean wanted) {
    long usual = reserved.get() - reservedByGrowth.get();
    return usual < (wanted ? limit / 4 : Math.min(limit / 16, 4L * Window.USUAL));
  }

  /** The most that a stream may reserve, given what it has now. */
  long allowance(long own) {
    return (limit - reserved.get() + own) / SHARES;
  }

  /**
   * The most that a stream on a long link may reserve, given what it has now. Growth leaves the
   * last quarter to usual windows, and yields to whatever else uses the memory. A stream gets two
   * thirds of the rest, so a second can grow too, and two that both flow end up alike.
   */
  long allowanceToGrow(long own) {
    long ofOthers = reserved.get() - own;
    return (Math.min(limit - limit / 4, memory.limit() - memory.used()) - ofOthers) / 3 * 2;
  }

  /** Reserves more, or less if negative. The second amount is a part of the first. */
  void reserve(long bytes, long byGrowth) {
    reserved.addAndGet(bytes);
    if (byGrowth != 0) {
      reservedByGrowth.addAndGet(byGrowth);
    }
  }

  boolean canHoldBack(int bytes) {
    return heldBack.get() + bytes <= limit;
  }

  /** Counts an outgoing item that waits for its receiver, or gives it back if negative. */
  void holdBack(StreamThrottle connection, int bytes) {
    long own = connection.heldBack().addAndGet(bytes);
    heldBackCapped.addAndGet(Math.min(own, limit / 4) - Math.min(own - bytes, limit / 4));
    heldBack.addAndGet(bytes);
    memory.charge(bytes);
  }

  /** Whether a connection's streams should make only the items that a subscriber waits for. */
  boolean holdsBackMuch(StreamThrottle connection) {
    return connection.heldBack().get() > limit / 4 || heldBackCapped.get() > limit / 2;
  }

  /** A subscriber may drop an ended stream unread. Its items count until it is collected. */
  Reference<?> closeWhenCollected(Object stream, Window window) {
    Reference<?> watch = new PhantomReference<>(stream, collected);
    ended.put(watch, window);
    return watch;
  }

  void forget(Reference<?> watch) {
    ended.remove(watch);
  }

  /** Stops counting the items that the garbage collector has taken. */
  public void reclaim() {
    for (Reference<?> watch; (watch = collected.poll()) != null; ) {
      Window window = ended.remove(watch);
      if (window != null) {
        window.close();
      }
    }
  }
}
