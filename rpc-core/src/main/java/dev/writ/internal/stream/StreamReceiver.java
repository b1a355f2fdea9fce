package dev.writ.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.transport.Payload;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the items that arrive from the peer to one subscriber, and gives credit back as they
 * are taken. The event loop offers; whichever thread holds {@code signals} above zero delivers.
 */
public final class StreamReceiver implements Flow.Publisher<Object> {
  /** The call that the stream belongs to. Called on any thread. */
  public interface Port {
    /** The subscriber is there; the peer may be given this first credit. */
    void subscribed(int credit);

    @Nullable Object decode(Payload item) throws IOException;

    /** Items of this cost have been taken, and as many bytes may come again. */
    void consumed(int credit);

    /** The subscriber wants no more. */
    void cancelled();

    /** Ends the call, and returns what the subscriber is to be told. */
    Throwable decodingFailed(Throwable thrown);
  }

  /** How the stream ends, made on the subscriber's thread: null for success. */
  private record Ending(Supplier<@Nullable Throwable> error) {}

  private final Port port;
  private final Executor executor;
  private final Queue<Payload> items = new ConcurrentLinkedQueue<>();
  private final AtomicLong credit = new AtomicLong();
  private final AtomicReference<@Nullable Delivery> delivery = new AtomicReference<>();
  private volatile @Nullable Ending ending;
  private volatile boolean aborted;

  public StreamReceiver(Port port, Executor executor) {
    this.port = port;
    this.executor = executor;
  }

  /** Takes an item. It is kept on the heap, since a subscriber may simply walk away. */
  public void offer(Payload item) throws ProtocolException {
    Payload kept = item.moveToHeap();
    if (credit.getAndAdd(-Window.cost(kept)) <= 0) {
      throw new ProtocolException("a stream item came without credit");
    }
    if (ending == null) {
      items.add(kept);
      signal();
    }
  }

  /** Ends the stream after the items that have come. */
  public void complete() {
    fail(() -> null);
  }

  /** Fails the stream after the items that have come. */
  public void fail(Supplier<@Nullable Throwable> error) {
    if (ending == null) {
      ending = new Ending(error);
      signal();
    }
  }

  /** Fails the stream now, unless it has ended, whether or not the subscriber is taking items. */
  public void abort(Supplier<@Nullable Throwable> error) {
    if (ending == null) {
      ending = new Ending(error);
      aborted = true;
      signal();
    }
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
    if (!first.done) {
      credit.addAndGet(Window.BYTES);
      port.subscribed(Window.BYTES);
    }
    deliverer.execute(first);
  }

  private final class Delivery implements Flow.Subscription, Runnable {
    private final Flow.Subscriber<? super Object> subscriber;
    private final Executor deliverer;
    private final AtomicLong demand = new AtomicLong();

    /** Starts held, so that nothing is delivered during onSubscribe. */
    private final AtomicInteger signals = new AtomicInteger(1);

    private volatile @Nullable Throwable misuse;
    private volatile boolean done;
    private int unreported;

    Delivery(Flow.Subscriber<? super Object> subscriber, Executor deliverer) {
      this.subscriber = subscriber;
      this.deliverer = deliverer;
    }

    @Override
    public void request(long count) {
      if (count <= 0) {
        misuse = Subscriptions.notPositive(count);
      } else {
        Subscriptions.addDemand(demand, count);
      }
      signal();
    }

    @Override
    public void cancel() {
      if (!done) {
        done = true;
        port.cancelled();
        signal();
      }
    }

    void signal() {
      if (signals.getAndIncrement() == 0) {
        deliverer.execute(this);
      }
    }

    @Override
    public void run() {
      for (int seen = 1; seen > 0; seen = signals.addAndGet(-seen)) {
        try {
          deliver();
        } catch (Throwable thrownBySubscriber) {
          finish(thrownBySubscriber);
        }
        if (done) {
          items.clear();
        }
      }
    }

    private void deliver() {
      while (!done) {
        boolean skipItems = aborted;
        Ending end = ending; // Read before the queue, so that no item is missed.
        if (misuse != null) {
          finish(misuse);
        } else if (end != null && (skipItems || items.isEmpty())) {
          finish(end.error().get());
        } else if (demand.get() > 0 && !items.isEmpty()) {
          demand.decrementAndGet();
          next(items.remove());
        } else {
          return;
        }
      }
    }

    private void next(Payload item) {
      Object value;
      try {
        value = requireNonNull(port.decode(item), "a stream cannot hold null");
      } catch (Throwable thrown) {
        finish(port.decodingFailed(thrown));
        return;
      }
      unreported += Window.cost(item);
      if (unreported >= Window.BYTES / 4) {
        credit.addAndGet(unreported);
        port.consumed(unreported);
        unreported = 0;
      }
      subscriber.onNext(value);
    }

    private void finish(@Nullable Throwable error) {
      if (!done) {
        cancel();
        Subscriptions.end(subscriber, error);
      }
    }
  }
}
