package dev.writ.client;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.message.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Endpoint} for each current server of a target. It sends each call to one of them, or
 * keeps it waiting for one. Only a new list of servers makes it visit them all. Owned by the
 * router's event loop.
 */
final class EndpointList {
  final TargetRouter router;

  private final BiFunction<EndpointList, ServerAddress, Endpoint> newEndpoint;
  private final Runnable follower = this::refreshSoon;
  private final Map<ServerAddress, Endpoint> endpoints = new HashMap<>();
  private final Balancer<Endpoint> balancer = new Balancer<>();
  private final ConnectionSchedule schedule = new ConnectionSchedule();

  /** Those that connect when the next call comes. */
  private final Set<Endpoint> idle = new LinkedHashSet<>();

  /** The waiting calls, but for those that only one server may get. */
  private final Set<ClientCall> waitingForAny = new LinkedHashSet<>();

  private ServerWatch.Servers servers = ServerWatch.Servers.UNKNOWN;
  private boolean closed;

  EndpointList(TargetRouter router, BiFunction<EndpointList, ServerAddress, Endpoint> newEndpoint) {
    this.router = router;
    this.newEndpoint = newEndpoint;
    router.group.watch.add(follower);
    refresh();
  }

  /** Sends a call to a connected server, or has it wait, or fails it. */
  void dispatch(ClientCall call) {
    if (!trySend(call)) {
      call.attempts().beginWait(router.now(), call.expiry());
      waitOrFail(call);
    }
  }

  private boolean trySend(ClientCall call) {
    connectIdle();
    Endpoint chosen = choose(call.attempts);
    if (chosen != null) {
      call.sendOn(requireNonNull(chosen.connection()));
    }
    return chosen != null;
  }

  private @Nullable Endpoint choose(@Nullable Attempts attempts) {
    if (attempts == null) {
      return balancer.choose();
    }
    Endpoint only = attempts.only;
    if (only == null) {
      return balancer.chooseExcept(attempts.refusers());
    }
    return only.connection() != null && attempts.mayUse(only) ? only : null;
  }

  void connectIdle() {
    if (!idle.isEmpty()) {
      List<Endpoint> starting = List.copyOf(idle);
      idle.clear();
      starting.forEach(Endpoint::connectIfIdle);
    }
  }

  /** Whether a call may still go to some server, connected or not. */
  boolean hasAnyFor(Attempts attempts) {
    Endpoint only = attempts.only;
    return only != null
        ? !only.isClosed() && attempts.mayUse(only)
        : attempts.refusers().stream().filter(refuser -> !refuser.isClosed()).count()
            < endpoints.size();
  }

  private void waitOrFail(ClientCall call) {
    Attempts attempts = call.attempts();
    Endpoint awaited = schedule.lastWorthWaitingFor(call, router.now());
    Failure why = endpoints.isEmpty() ? servers.absence() : schedule.failure();
    if (why != null && !attempts.wasRefused() && !attempts.inDoubt) {
      attempts.last = why;
    }
    if (awaited == null && givesUp(call, why)) {
      call.fail(requireNonNull(attempts.last));
      return;
    }
    attempts.awaited = awaited;
    if (awaited != null) {
      awaited.waiters.add(call);
    }
    if (attempts.only == null) {
      waitingForAny.add(call);
    }
  }

  /** No server is worth waiting for, but the resolver may yet name one. */
  private boolean givesUp(ClientCall call, @Nullable Failure why) {
    Attempts attempts = call.attempts();
    if (attempts.only != null) {
      return true;
    }
    return !(endpoints.isEmpty() && call.waitsForReady) && (why != null || attempts.wasRefused());
  }

  /** Returns whether the call was waiting. */
  boolean stopWaiting(ClientCall call) {
    Attempts attempts = call.attempts();
    Endpoint awaited = attempts.awaited;
    attempts.awaited = null;
    boolean wasFollowing = awaited != null && awaited.waiters.remove(call);
    return waitingForAny.remove(call) || wasFollowing;
  }

  private void dispatchAgain(Collection<ClientCall> some, Collection<ClientCall> others) {
    Set<ClientCall> distinct = new LinkedHashSet<>(some);
    distinct.addAll(others);
    for (ClientCall call : TargetRouter.oldestFirst(distinct)) {
      if (stopWaiting(call) && !trySend(call)) {
        waitOrFail(call);
      }
    }
  }

  /** An endpoint has connected, failed, lost its connection or ended its back-off. */
  void changed(Endpoint endpoint) {
    assert router.isOwner();
    file(endpoint);
    if (endpoint.connection() != null) {
      dispatchAgain(waitingForAny, endpoint.waiters);
    } else if (!endpoint.isIdle()) {
      dispatchAgain(List.of(), endpoint.waiters);
    } else if (!waitingForAny.isEmpty() || !endpoint.waiters.isEmpty()) {
      connectIdle();
    }
  }

  /** Puts an endpoint where its state says that it belongs. */
  void file(Endpoint endpoint) {
    unfile(endpoint);
    if (endpoint.connection() != null) {
      balancer.put(endpoint);
    } else {
      schedule.put(endpoint);
    }
    if (endpoint.isIdle()) {
      idle.add(endpoint);
    }
    noteConnections();
  }

  private void unfile(Endpoint endpoint) {
    balancer.remove(endpoint);
    schedule.remove(endpoint);
    idle.remove(endpoint);
  }

  private void noteConnections() {
    router.connected = !balancer.isEmpty();
  }

  private void refreshSoon() {
    router.post(this::refresh);
  }

  /** Takes the newest list, so that a burst of them costs little more than one. */
  private void refresh() {
    ServerWatch.Servers newest = router.group.watch.servers();
    if (!closed && newest != servers) {
      servers = newest;
      dispatchAgain(waitingForAny, replace(newest.weights()));
    }
  }

  /** Returns the calls that were following the servers that it drops. */
  private List<ClientCall> replace(Map<ServerAddress, Integer> weights) {
    assert router.isOwner();
    List<ClientCall> orphans = new ArrayList<>();
    for (Endpoint endpoint : List.copyOf(endpoints.values())) {
      if (!weights.containsKey(endpoint.address)) {
        endpoints.remove(endpoint.address);
        unfile(endpoint);
        endpoint.close();
        orphans.addAll(endpoint.waiters);
      }
    }
    weights.forEach(
        (address, weight) -> {
          Endpoint endpoint =
              endpoints.computeIfAbsent(address, added -> newEndpoint.apply(this, added));
          if (endpoint.weight != weight) {
            balancer.remove(endpoint);
            endpoint.weight = weight;
            file(endpoint);
          }
        });
    noteConnections();
    return orphans;
  }

  /** No call may be waiting. */
  void close() {
    closed = true;
    replace(Map.of());
    router.group.watch.remove(follower);
  }
}
