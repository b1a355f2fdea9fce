package dev.writ.names;

import dev.writ.names.protocol.Position;
import dev.writ.names.protocol.Update;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a prefix until it is closed. Writ never resumes a stream, so this class does: it keeps
 * the position of the last update and asks each new leader for what came after.
 *
 * <p>One {@link Stream} is alive at a time, and hands the position to the next.
 */
public final class Watch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watch.class);
  private static final long SILENCE_MILLIS = 3 * Update.HEARTBEAT.toMillis();
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  private final Cluster cluster;
  private final String prefix;
  private final NameListener listener;
  private final Consumer<Watch> onClose;
  private volatile @Nullable Position position;
  private volatile @Nullable Stream stream;
  private volatile long pause = FIRST_PAUSE_MILLIS;
  private volatile boolean inOutage;
  private volatile boolean closed;

  Watch(Cluster cluster, String prefix, NameListener listener, Consumer<Watch> onClose) {
    this.cluster = cluster;
    this.prefix = prefix;
    this.listener = listener;
    this.onClose = onClose;
  }

  void connect() {
    if (closed) {
      return;
    }
    var unused =
        cluster
            .leader()
            .thenAccept(
                leader -> leader.streams().watch(prefix, position).subscribe(new Stream(leader)))
            .exceptionally(
                wrapped -> {
                  reconnect(wrapped.getCause());
                  return null;
                });
  }

  private void reconnect(@Nullable Throwable cause) {
    if (cause != null) {
      inOutage = true;
      tell(() -> listener.onOutage(cause));
    }
    long millis = pause;
    pause = Math.min(2 * millis, LONGEST_PAUSE_MILLIS);
    Timers.after(cluster.timer(), millis, this::connect);
  }

  private void tell(Runnable notice) {
    try {
      if (!closed) {
        notice.run();
      }
    } catch (RuntimeException e) {
      LOG.warn("The listener that watches {} failed", prefix, e);
    }
  }

  /** Stops the watch. An event that is being delivered may still finish. */
  @Override
  public void close() {
    closed = true;
    Stream open = stream;
    if (open != null) {
      open.end(null);
    }
    onClose.accept(this);
  }

  /** One call of {@code watch}. Its own lock guards what the timer shares with the subscriber. */
  private final class Stream implements Flow.Subscriber<Update> {
    private final Member leader;
    private List<Entry> snapshot = new ArrayList<>();
    private volatile Flow.@Nullable Subscription subscription;
    private boolean heard;
    private boolean delivering;
    private boolean ended;

    Stream(Member leader) {
      this.leader = leader;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      this.subscription = subscription;
      stream = this;
      if (closed) {
        subscription.cancel();
        return;
      }
      Timers.after(cluster.timer(), SILENCE_MILLIS, this::checkPulse);
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Update update) {
      synchronized (this) {
        if (ended) {
          return;
        }
        delivering = true;
      }
      if (inOutage) {
        inOutage = false;
        tell(listener::onResume);
      }
      deliver(update);
      pause = FIRST_PAUSE_MILLIS;
      synchronized (this) {
        delivering = false;
        heard = true;
      }
    }

    private void deliver(Update update) {
      if (update instanceof Update.Changes changes) {
        changes.changes().forEach(change -> tell(() -> listener.onEvent(change)));
        position = changes.upTo();
      } else if (update instanceof Update.Snapshot part) {
        snapshot.addAll(part.entries());
        if (part.last()) {
          NameEvent reset =
              new NameEvent.Reset(part.at().revision(), Collections.unmodifiableList(snapshot));
          snapshot = new ArrayList<>();
          tell(() -> listener.onEvent(reset));
          position = part.at();
        }
      }
    }

    /** Reconnects if heartbeats have stopped, which is the only sign of a frozen leader. */
    private void checkPulse() {
      synchronized (this) {
        if (ended) {
          return;
        }
        if (heard || delivering) {
          heard = false;
          Timers.after(cluster.timer(), SILENCE_MILLIS, this::checkPulse);
          return;
        }
        ended = true;
      }
      moveOn(new TimeoutException(leader.target() + " has gone silent"));
    }

    @Override
    public void onError(Throwable failure) {
      end(failure);
    }

    @Override
    public void onComplete() {
      end(null);
    }

    void end(@Nullable Throwable cause) {
      synchronized (this) {
        if (ended) {
          return;
        }
        ended = true;
      }
      moveOn(cause);
    }

    private void moveOn(@Nullable Throwable cause) {
      Flow.Subscription open = subscription;
      if (open != null) {
        open.cancel();
      }
      if (!closed) {
        cluster.forget(leader);
        reconnect(cause);
      }
    }
  }
}
