package dev.writ.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.internal.message.Budget;
import dev.writ.internal.message.Payload;
import dev.writ.rpc.Status;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the items that arrive from the peer to one subscriber, and grants credit as they are
 * taken. The event loop offers, and one thread at a time delivers.
 */
public final class StreamReceiver implements Flow.Publisher<Object> {
  /** The call that the stream belongs to. Called on any thread. */
  public interface Port {
    /** The subscriber is there; the peer may be given this first credit, which may be none. */
    void subscribed(int credit);

    @Nullable Object decode(Payload item, HeldMemory holder) throws IOException;

    /** This many more bytes may come. */
    void grant(int credit);

    /** On the event loop: an item has been dropped, so the call must fail. */
    void reject(Status status, String reason);

    /** The subscriber wants no more. */
    void cancelled();

    /** Ends the call, and returns what the subscriber is to be told. */
    Throwable decodingFailed(Throwable thrown);
  }

  /** How the stream ends, made on the subscriber's thread: null for success. */
  private record Ending(Supplier<@Nullable Throwable> error) {}

  private final Port port;
  private final Executor executor;
  private final StreamBudget budget;
  private final Window window;
  private final Queue<Payload> items = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Delivery> delivery = new AtomicReference<>();
  private final AtomicReference<SendPermits.@Nullable Need> need = new AtomicReference<>();
  private volatile @Nullable Ending ending;
  private volatile boolean discarded;

  /** A server gives the sending connection's share, so that one peer cannot take all the memory. */
  public StreamReceiver(
      Port port, Executor executor, StreamBudget budget, Budget.@Nullable Share sender) {
    this.port = port;
    this.executor = executor;
    this.budget = budget;
    this.window = new Window(budget, sender);
  }

  /** Names the link that the items come over, so that the window can grow to suit it. */
  public void follow(RoundTrip link) {
    window.follow(link);
  }

  /** The sender will not use this much of its credit. */
  public void creditReturned(int bytes) throws IOException {
    window.takeBack(bytes);
    signal(); // It may have left itself none, while the subscriber waits.
  }

  /** Takes an item. It is kept on the heap, since a subscriber may simply walk away. */
  public void offer(Payload item) throws IOException {
    if (ending != null || discarded) {
      item.release();
      return;
    }
    Payload kept = item.moveToHeap();
    if (window.arrive(Window.cost(kept))) {
      items.add(kept);
      signal();
    } else {
      port.reject(Status.OVERLOADED, budget.memory.noRoomFor(kept.size()));
    }
  }

  /** The sender asks whether it may send its next item. */
  public void need(SendPermits.Need next) {
    replaceNeed(next);
    if (ending != null || discarded) {
      replaceNeed(null);
    }
    signal();
  }

  private void replaceNeed(SendPermits.@Nullable Need next) {
    SendPermits.Need last = need.getAndSet(next);
    if (last != null) {
      last.close();
    }
  }

  /** Ends the stream after the items that have come. */
  public void complete() {
    fail(() -> null);
  }

  /** Fails the stream after the items that have come. */
  public void fail(Supplier<@Nullable Throwable> error) {
    if (ending == null) {
      window.end(this);
      ending = new Ending(error);
      replaceNeed(null);
      signal();
    }
  }

  /** Drops the items and fails the stream now, unless it has ended and all have been taken. */
  public void abort(Supplier<@Nullable Throwable> error) {
    if (ending == null || !items.isEmpty()) {
      ending = new Ending(error);
    }
    discard();
    signal();
  }

  private void discard() {
    discarded = true;
    window.close();
    items.clear();
    replaceNeed(null);
  }

  private void signal() {
    Delivery current = delivery.get();
    if (current != null) {
      current.signal();
    }
  }

  @Override
  public void subscribe(Flow.Subscriber<? super Object> subscriber) {
    subscribe(subscriber, executor);
  }

  /** Subscribes with the executor that is to call the subscriber. */
  void subscribe(Flow.Subscriber<? super Object> subscriber, Executor deliverer) {
    Delivery first = new Delivery(requireNonNull(subscriber), deliverer);
    if (!delivery.compareAndSet(null, first)) {
      Subscriptions.refuseSecond(subscriber);
      return;
    }
    subscriber.onSubscribe(first);
    if (!first.isOver()) {
      budget.reclaim();
      port.subscribed(first.refill(first.hasDemand()));
    }
    first.begin();
  }

  private final class Delivery extends SerialSubscription<Object> {
    private final HeldMemory decoded = new HeldMemory();
    private int unreported;
    private int batch;

    Delivery(Flow.Subscriber<? super Object> subscriber, Executor deliverer) {
      super(subscriber, deliverer);
    }

    @Override
    protected void deliver() {
      while (!isOver()) {
        // The end and a need each come after items. They are read before the queue, so that an
        // empty queue means that those items have been taken.
        boolean ended = ending != null;
        SendPermits.Need next = need.get();
        Payload item = hasDemand() && !discarded ? items.poll() : null;
        if (item != null) {
          if (next != null && !next.isOpen() && need.compareAndSet(next, null)) {
            next.close(); // This thread admitted an item earlier, and this is that item.
          }
          try {
            decodeAndEmit(item);
          } finally {
            decoded.releaseMemory();
          }
        } else if (ended && items.isEmpty()) {
          finish(requireNonNull(ending).error().get()); // An abort may have emptied the queue.
        } else {
          if (hasDemand() && window.hasNoCredit()) {
            grant(refill(/* wanted= */ true));
          }
          if (next != null && next.isOpen()) {
            decide(next);
          }
          return;
        }
      }
    }

    private void decide(SendPermits.Need next) {
      if (next.bytes != SendPermits.UNKNOWN && window.reserveFor(next.bytes)) {
        next.admitNow();
      } else if (hasDemand() && items.isEmpty()) {
        next.admitInTurn();
      }
    }

    private void decodeAndEmit(Payload item) {
      Object value;
      try {
        value = requireNonNull(port.decode(item, decoded), "a stream cannot hold null");
      } catch (Throwable thrown) {
        finish(port.decodingFailed(thrown));
        return;
      }
      unreported += Window.cost(item);
      if (unreported >= batch) {
        grant(refill(/* wanted= */ false));
      }
      emit(value);
    }

    int refill(boolean wanted) {
      int credit = window.refill(unreported, wanted);
      unreported = 0;
      batch = window.batch();
      return credit;
    }

    private void grant(int credit) {
      if (credit > 0) {
        port.grant(credit);
      }
    }

    @Override
    protected void onEnded() {
      discard();
      port.cancelled();
    }
  }
}
