package dev.writ.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.writ.internal.call.CallTable;
import dev.writ.internal.message.Budget;
import dev.writ.internal.message.Failure;
import dev.writ.internal.threads.Mailbox;
import dev.writ.internal.threads.YieldPolicy;
import dev.writ.internal.wire.ClientWire;
import dev.writ.rpc.Status;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Admits calls to one target, and gives them to its {@link EndpointList}. One event loop owns the
 * router with all its endpoints, connections and calls; other threads {@link #post}.
 */
final class TargetRouter {
  final RouterGroup group;
  final ClientRuntime runtime;
  final ClientWire wire;
  final Retries retries;
  final EventLoop loop;
  final Mailbox mailbox;

  /** Each router has its own, since a server expects the calls under one id to have rising ids. */
  final UUID clientId = UUID.randomUUID();

  /** How this router's blocking callers wait. */
  final YieldPolicy yieldPolicy = YieldPolicy.ofCallers();

  /** The group's. Callers' threads add to it. */
  final AtomicLong futureBytes;

  /** Whether some server is connected. Any thread may ask. */
  volatile boolean connected;

  /** Its place in the group. */
  private final int index;

  private final CallTable<ClientCall> calls;

  /** Null if there is no other loop to spread to. */
  private final @Nullable LoadMeter meter;

  /** Null while the router is idle. */
  private @Nullable EndpointList endpoints;

  private @Nullable Future<?> idleTimer;
  private long started;
  private long finished;

  TargetRouter(RouterGroup group, int index, EventLoop loop) {
    this.group = group;
    this.index = index;
    this.loop = loop;
    runtime = group.runtime;
    wire = group.wire;
    retries = group.retries;
    futureBytes = group.futureBytes;
    mailbox = new Mailbox(loop);
    calls = new CallTable<>(loop);
    meter =
        group.canSpread() ? new LoadMeter(mailbox, runtime.clock::nanoTime, group::adaptTo) : null;
  }

  /** Runs a task on the event loop, after those posted before it. Any thread may call this. */
  void post(Runnable task) {
    aboutToPost();
    mailbox.execute(task);
  }

  /** A thread that uses the mailbox itself calls this just before. */
  void aboutToPost() {
    if (meter != null) {
      meter.arriving();
    }
  }

  boolean isOwner() {
    return Mailbox.isOwner(loop);
  }

  long now() {
    return runtime.clock.nanoTime();
  }

  void start(ClientCall call) {
    assert isOwner();
    Failure refusal = check(call);
    if (refusal != null) {
      call.fail(refusal);
      return;
    }
    count(group.callShare, 1);
    count(group.byteShare, call.arguments().size());
    call.admitted = true;
    do {
      call.id = wire.callId(++started);
    } while (calls.get(call.id) != null);
    calls.put(call.id, call);
    if (meter != null) {
      meter.callStarted();
    }
    endpoints().dispatch(call);
  }

  /** The first router owns the group's shares, which saves it an atomic operation. */
  private void count(Budget.Share share, long amount) {
    if (index == 0) {
      share.take(amount);
    } else {
      share.charge(amount);
    }
  }

  private EndpointList endpoints() {
    if (endpoints == null) {
      endpoints = new EndpointList(this, Endpoint::new);
      checkIdleLater();
    }
    return endpoints;
  }

  private @Nullable Failure check(ClientCall call) {
    int size = call.arguments().size();
    Budget.Share callShare = group.callShare;
    Budget.Share byteShare = group.byteShare;
    if (runtime.isClosed()) {
      return Failure.refused(Status.CANCELLED, "the client is closed");
    } else if (call.expiry() <= call.started()) {
      return Failure.refused(
          Status.DEADLINE_EXCEEDED,
          "the deadline, its own or inherited from the call being served, had already passed");
    } else if (!callShare.fits(1)) {
      return Failure.refused(
          Status.OVERLOADED, "the client has too many calls (maxCalls: " + callShare + ")");
    } else if (!byteShare.fits(size) && !fitsAfterReclaim(size)) {
      return Failure.refused(Status.OVERLOADED, "the client has " + byteShare.noRoomFor(size));
    }
    return null;
  }

  private boolean fitsAfterReclaim(int size) {
    runtime.streams.reclaim();
    return group.byteShare.fits(size);
  }

  void serverRefused() {
    if (meter != null) {
      meter.serverRefused();
    }
  }

  boolean hasServerFor(ClientCall call) {
    return requireNonNull(endpoints).hasAnyFor(call.attempts());
  }

  void retryOrFail(ClientCall call, boolean retry, Failure failure) {
    if (retry && !runtime.isClosed()) {
      requireNonNull(endpoints).dispatch(call);
    } else {
      call.fail(failure);
    }
  }

  @Nullable ClientCall find(long id) {
    return calls.get(id);
  }

  /** In the order in which they were made, which is how they should be sent again. */
  static List<ClientCall> oldestFirst(Collection<ClientCall> calls) {
    List<ClientCall> sorted = new ArrayList<>(calls);
    sorted.sort(Comparator.comparingLong(ClientCall::id));
    return sorted;
  }

  void finished(ClientCall call) {
    assert isOwner();
    if (call.admitted) {
      finished++;
      calls.remove(call.id);
      count(group.callShare, -1);
      count(group.byteShare, -call.arguments().size());
      if (call.attempts != null && endpoints != null) {
        endpoints.stopWaiting(call);
      }
      if (!group.uses(index)) {
        disconnectSoonIfUnused();
      }
    }
  }

  /** Connects without waiting for a call. Any thread may call this. */
  void connectSoon() {
    post(
        () -> {
          if (group.uses(index) && !runtime.isClosed()) {
            endpoints().connectIdle();
          }
        });
  }

  /** Any thread may call this. */
  void disconnectSoonIfUnused() {
    post(
        () -> {
          if (!group.uses(index) && calls.isEmpty()) {
            disconnect();
          }
        });
  }

  private void checkIdleLater() {
    long finishedBefore = finished;
    Runnable check =
        () -> {
          if (calls.isEmpty() && finished == finishedBefore) {
            disconnect();
          } else {
            checkIdleLater();
          }
        };
    idleTimer = loop.schedule(check, runtime.idleNanos, NANOSECONDS);
  }

  /** Closes the connections and stops the timers, until the next call. */
  private void disconnect() {
    EndpointList old = endpoints;
    if (old != null) {
      endpoints = null;
      old.close();
      calls.stopTimer();
      requireNonNull(idleTimer).cancel(false);
    }
  }

  /** Any thread may call this, once the runtime is closed. */
  CompletableFuture<?> close() {
    Failure closed = Failure.refused(Status.CANCELLED, "the client was closed");
    return CompletableFuture.runAsync(
        () -> {
          calls.all().forEach(call -> call.abort(closed));
          disconnect();
        },
        mailbox);
  }

  @Override
  public String toString() {
    return group.toString();
  }
}
