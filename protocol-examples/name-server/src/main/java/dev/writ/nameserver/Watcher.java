package dev.writ.nameserver;

import dev.writ.names.protocol.NameService;
import dev.writ.names.protocol.Position;
import dev.writ.names.protocol.Update;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import java.util.List;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * The server's end of one watch. It sends only as much as Writ asks for, which is as much as the
 * client takes. Guarded by the lock of its {@link Watchers}.
 */
final class Watcher implements Flow.Subscription {
  /** Entries in one part of a snapshot. */
  static final int PART = NameService.MAX_PAGE;

  private final Watchers watchers;
  private final String prefix;
  private final Flow.Subscriber<? super Update> subscriber;
  private @Nullable Position position;
  private Update.@Nullable Snapshot snapshot;
  private int snapshotSent;
  private long demand;
  private boolean ended;

  /** While set, none of the changes that {@link Watchers} has dispatched is waiting for us. */
  private boolean caughtUp;

  Watcher(
      Watchers watchers,
      String prefix,
      @Nullable Position position,
      Flow.Subscriber<? super Update> subscriber) {
    this.watchers = watchers;
    this.prefix = prefix;
    this.position = position;
    this.subscriber = subscriber;
  }

  String prefix() {
    return prefix;
  }

  void start() {
    subscriber.onSubscribe(this);
    send();
  }

  @Override
  public void request(long more) {
    if (watchers.isLockedByCaller()) {
      addDemand(more); // from inside onSubscribe or onNext, after which we go on sending
    } else {
      watchers.execute(
          () -> {
            addDemand(more);
            send();
          });
    }
  }

  private void addDemand(long more) {
    demand = demand + more < 0 ? Long.MAX_VALUE : demand + more;
  }

  @Override
  public void cancel() {
    watchers.execute(this::end);
  }

  /** Some change after this position concerns us. */
  void wake(Position dispatched) {
    skipTo(dispatched);
    caughtUp = false;
    send();
  }

  void heartbeat(Position dispatched) {
    skipTo(dispatched);
    if (caughtUp && demand > 0 && position != null) {
      emit(new Update.Changes(List.of(), position));
    }
  }

  void fail(RpcException failure) {
    if (!ended) {
      end();
      subscriber.onError(failure);
    }
  }

  private void skipTo(Position dispatched) {
    if (caughtUp && position != null && dispatched.revision() > position.revision()) {
      position = dispatched;
    }
  }

  private void send() {
    while (demand > 0 && !caughtUp && !ended) {
      if (snapshot != null) {
        sendPartOf(snapshot);
        continue;
      }
      Update.Changes next = position == null ? null : watchers.changesAfter(position, prefix);
      if (next == null) {
        beginSnapshot();
        continue;
      }
      caughtUp = next.upTo().equals(position);
      position = next.upTo();
      if (!next.changes().isEmpty()) {
        emit(next);
      }
    }
  }

  private void beginSnapshot() {
    snapshot = watchers.takeSnapshot(prefix);
    snapshotSent = 0;
    if (snapshot == null) {
      fail(RpcException.refuse(Status.OVERLOADED, "too many large snapshots are being sent"));
    }
  }

  private void sendPartOf(Update.Snapshot whole) {
    int from = snapshotSent;
    snapshotSent = Math.min(from + PART, whole.entries().size());
    boolean last = snapshotSent == whole.entries().size();
    emit(new Update.Snapshot(whole.entries().subList(from, snapshotSent), last, whole.at()));
    if (last) {
      position = whole.at();
      dropSnapshot();
    }
  }

  private void emit(Update update) {
    demand--;
    subscriber.onNext(update);
  }

  private void end() {
    if (!ended) {
      ended = true;
      dropSnapshot();
      watchers.remove(this);
    }
  }

  private void dropSnapshot() {
    if (snapshot != null) {
      watchers.giveBack(snapshot);
      snapshot = null;
    }
  }
}
