package dev.writ.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.base.Recovery;
import dev.writ.internal.message.Payload;
import dev.writ.internal.threads.Mailbox;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.StreamThrottle;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Subscribes to a user's publisher and sends its items while the peer's credit lasts. An item's
 * size is known only once it is encoded, so items are requested one at a time, from inside {@code
 * onNext}. The publisher is never called on an event loop, since it may block. Thread-safe.
 */
public final class StreamSender extends DrainLoop implements Flow.Subscriber<Object> {
  /** The call that the stream belongs to. Called on the publisher's threads, in order. */
  public interface Port {
    Payload encode(Object item) throws IOException;

    /** Runs a task on the connection's event loop. */
    void post(Mailbox.Task task);

    /**
     * On the event loop, sends an item and releases it.
     *
     * @return null unless it waits in the outbox
     */
    Outbox.@Nullable Queued send(Payload item);

    /** On the event loop: see {@code StreamFrames.sendNeed}. */
    void sendNeed(int bytes, Runnable admitted);

    /** On the event loop: the answer to {@link #sendNeed}, if one is due, is no longer wanted. */
    void forgetNeed();

    /** The connection's event loop. */
    EventExecutor loop();

    /** On the event loop: whether the peer understands {@link #returnCredit}. */
    boolean canReturnCredit();

    /** On the event loop: tells the peer that this much of the credit will not be used. */
    void returnCredit(int bytes);

    /** Whether the peer gets the items that came before the publisher's failure. */
    boolean failsAfterItems();

    void completed();

    void publisherFailed(Throwable thrown);

    /** Called even if the call has ended meanwhile. */
    void encodingFailed(Throwable thrown);
  }

  final Port port;
  final Executor executor;
  final StreamThrottle throttle;

  private final Holdback holdback;
  private final SpareCredit spare;
  private final Runnable resume = this::resume;
  private final Runnable pull = this::pull;
  private final Runnable cancel = this::cancelSubscription;
  private final AtomicLong credit = new AtomicLong();
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile Flow.@Nullable Subscription subscription;
  private volatile boolean requested;
  private volatile boolean throttled;

  /** Set when the throttle lets this stream resume: one item may go even if it is full again. */
  private volatile boolean hasTurn;

  public StreamSender(Port port, Executor executor, StreamThrottle throttle, StreamBudget budget) {
    this.throttle = throttle;
    this.port = port;
    this.executor = executor;
    this.holdback = new Holdback(this, budget);
    this.spare = new SpareCredit(port, credit);
  }

  public void start(Flow.Publisher<?> publisher) {
    executor.execute(
        () -> {
          try {
            publisher.subscribe(this);
          } catch (Throwable thrown) {
            onError(thrown);
          }
        });
  }

  /** On the event loop: the peer lets this many more bytes go. */
  public void addCredit(int bytes) {
    assert Mailbox.isOwner(port.loop());
    if (credit.getAndAdd(bytes) <= 0) {
      pullSoon();
    }
    spare.granted(bytes);
  }

  /**
   * On the event loop: the call has ended, so the publisher is cancelled unless it has finished.
   */
  public void stop() {
    assert Mailbox.isOwner(port.loop());
    if (!ended.getAndSet(true)) {
      Recovery.execute(executor, cancel);
    }
    if (throttled) {
      throttle.forget(resume);
    }
    holdback.stop();
    spare.stop();
  }

  private void cancelSubscription() {
    Flow.Subscription current = subscription;
    if (current != null) {
      current.cancel();
    }
  }

  void pullSoon() {
    Recovery.execute(executor, pull);
  }

  private void pull() {
    if (requestStep()) {
      drain();
    }
  }

  @Override
  void step() {
    try {
      Flow.Subscription current = subscription;
      if (current != null && isReady() && passThrottle() && holdback.allowsAnother()) {
        requested = true;
        current.request(1);
      }
    } catch (Throwable thrown) {
      abandon(thrown);
    }
  }

  private boolean isReady() {
    return !requested && !holdback.isAsking() && credit.get() > 0 && !ended.get();
  }

  private boolean passThrottle() {
    if (throttled) {
      return false;
    } else if (hasTurn) {
      hasTurn = false;
    } else if (!throttle.isOpen()) {
      throttled = true;
      throttle.whenOpen(resume);
      return false;
    }
    return true;
  }

  private void resume() {
    hasTurn = true;
    throttled = false;
    pullSoon();
  }

  private void abandon(Throwable thrown) {
    onError(thrown);
    cancelSubscription();
  }

  @Override
  public void onSubscribe(Flow.Subscription newSubscription) {
    if (subscription != null) {
      newSubscription.cancel();
      return;
    }
    subscription = newSubscription;
    if (ended.get()) {
      newSubscription.cancel();
    } else {
      pull();
    }
  }

  @Override
  public void onNext(Object item) {
    if (ended.get()) {
      return;
    }
    if (!requested) {
      abandon(new IllegalStateException("The publisher emitted an item that was not requested"));
      return;
    }
    try {
      Payload encoded = port.encode(requireNonNull(item, "a stream cannot hold null"));
      int cost = Window.cost(encoded);
      if (!holdback.keeps(encoded, cost, credit.getAndAdd(-cost))) {
        port.post(new Sending(encoded, cost));
      }
    } catch (Throwable thrown) {
      boolean first = !ended.getAndSet(true);
      port.encodingFailed(thrown);
      if (first) {
        cancelSubscription();
      }
    }
    requested = false;
    pull();
  }

  @Override
  public void onError(Throwable thrown) {
    if (ended.getAndSet(true)) {
      Subscriptions.failedLate(thrown);
    } else if (port.failsAfterItems()) {
      holdback.afterItem(() -> port.publisherFailed(thrown));
    } else {
      port.publisherFailed(thrown);
    }
  }

  @Override
  public void onComplete() {
    if (!ended.getAndSet(true)) {
      holdback.afterItem(port::completed);
    }
  }

  /** An item on its way to the event loop. */
  final class Sending extends Mailbox.Task {
    private final Payload item;
    private final int cost;

    Sending(Payload item, int cost) {
      this.item = item;
      this.cost = cost;
      throttle.enter(cost);
    }

    @Override
    public void run() {
      Outbox.Queued place = null;
      try {
        place = port.send(item);
      } finally {
        throttle.leave(cost, place);
      }
    }
  }
}
