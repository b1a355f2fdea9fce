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
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Admits the calls to one target, and sends each to an endpoint of its {@link EndpointList} or
 * keeps it waiting for one. One event loop owns the router with all its endpoints, connections and
 * calls; other threads {@link #post}.
 */
final class TargetRouter {
  final ClientRuntime runtime;
  final Target target;
  final ClientWire wire;
  final EventLoop loop;
  final Mailbox mailbox;
  final UUID clientId = UUID.randomUUID();
  final Retries retries;

  /** How this target's blocking callers wait. */
  final YieldPolicy yieldPolicy = YieldPolicy.ofCallers();

  /** The bytes held by calls with open futures, admitted or not. Callers' threads add to it. */
  final AtomicLong futureBytes = new AtomicLong();

  private final Budget.Share callShare;
  private final Budget.Share byteShare;
  private final CallTable<ClientCall> calls;
  private final Set<ClientCall> waiting = new LinkedHashSet<>();
  private final AtomicInteger proxies = new AtomicInteger();

  /** Null while the router is idle. */
  private @Nullable EndpointList endpoints;

  private @Nullable Future<?> idleTimer;
  private long started;
  private long finished;

  TargetRouter(ClientRuntime runtime, Target target, ClientWire wire) {
    this.runtime = runtime;
    this.target = target;
    this.wire = wire;
    loop = runtime.loops.group().next();
    retries = new Retries(runtime.clock::nanoTime);
    mailbox = new Mailbox(loop);
    callShare = runtime.calls.newShare();
    byteShare = runtime.argumentBytes.newShare();
    calls = new CallTable<>(loop);
  }

  /** Runs a task on the event loop, after those posted before it. Any thread may call this. */
  void post(Runnable task) {
    mailbox.execute(task);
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
    callShare.take(1);
    byteShare.take(call.arguments().size());
    call.admitted = true;
    do {
      call.id = wire.callId(++started);
    } while (calls.get(call.id) != null);
    calls.put(call.id, call);
    if (endpoints == null) {
      endpoints = new EndpointList(this);
      checkIdleLater();
    }
    dispatch(call);
  }

  private @Nullable Failure check(ClientCall call) {
    int size = call.arguments().size();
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
    return byteShare.fits(size);
  }

  private void dispatch(ClientCall call) {
    if (!trySend(call)) {
      call.attempts().waitingSince = now();
      waitOrFail(call);
    }
  }

  private boolean trySend(ClientCall call) {
    Endpoint chosen = requireNonNull(endpoints).choose(call.attempts);
    if (chosen != null) {
      call.sendOn(requireNonNull(chosen.connection()));
    }
    return chosen != null;
  }

  private void waitOrFail(ClientCall call) {
    waiting.add(call);
    Failure failure = requireNonNull(endpoints).reasonToGiveUp(call);
    if (failure != null) {
      call.fail(failure);
    }
  }

  /** An endpoint has connected, failed or ended its back-off, or the list of them has changed. */
  void endpointsChanged() {
    assert isOwner();
    if (endpoints != null) {
      endpoints.connectOnNextChoice();
      for (ClientCall call : List.copyOf(waiting)) {
        if (waiting.remove(call) && !trySend(call)) {
          waitOrFail(call);
        }
      }
    }
  }

  boolean hasServerFor(ClientCall call) {
    return requireNonNull(endpoints).hasAnyFor(call.attempts());
  }

  void retryOrFail(ClientCall call, boolean retry, Failure failure) {
    if (retry && !runtime.isClosed()) {
      dispatch(call);
    } else {
      call.fail(failure);
    }
  }

  @Nullable ClientCall find(long id) {
    return calls.get(id);
  }

  /** In the order in which they were made, which is how they should be sent again. */
  List<ClientCall> callsOn(Connection connection) {
    return calls.all().stream()
        .filter(call -> call.connection() == connection)
        .sorted(Comparator.comparingLong(ClientCall::id))
        .toList();
  }

  void finished(ClientCall call) {
    assert isOwner();
    if (call.admitted) {
      finished++;
      calls.remove(call.id);
      callShare.giveBack(1);
      byteShare.giveBack(call.arguments().size());
      if (call.attempts != null) {
        waiting.remove(call);
      }
      if (proxies.get() == 0) {
        post(this::disconnectIfUnused);
      }
    }
  }

  void addProxy() {
    proxies.incrementAndGet();
  }

  void removeProxy() {
    if (proxies.decrementAndGet() == 0) {
      post(this::disconnectIfUnused);
    }
  }

  private void disconnectIfUnused() {
    if (proxies.get() == 0 && calls.isEmpty()) {
      disconnect();
    }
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
    return target.text();
  }
}
