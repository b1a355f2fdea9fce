package dev.writ.client;

import dev.writ.internal.base.Time;
import dev.writ.internal.message.Failure;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The endpoints without a connection, in the order of their current or next attempts to connect.
 * Owned by the router's event loop.
 *
 * <p>A waiting call gives up when every server is ruled out for it. To learn that without asking
 * them all, it follows one: the last that is still worth waiting for. By the time that this one
 * fails, the others have had their turn, and only those that are still trying are left to ask.
 */
final class ConnectionSchedule {
  private record Turn(long at, long serial) implements Comparable<Turn> {
    @Override
    public int compareTo(Turn other) {
      return at != other.at ? Long.compare(at, other.at) : Long.compare(serial, other.serial);
    }
  }

  private final NavigableMap<Turn, Endpoint> inOrder = new TreeMap<>();
  private final Map<Endpoint, Turn> turns = new HashMap<>();
  private long serial;

  /** Adds an endpoint, or moves it to the time of its next attempt. */
  void put(Endpoint endpoint) {
    remove(endpoint);
    Turn turn = new Turn(endpoint.attemptAt(), serial++);
    turns.put(endpoint, turn);
    inOrder.put(turn, endpoint);
  }

  void remove(Endpoint endpoint) {
    Turn turn = turns.remove(endpoint);
    if (turn != null) {
      inOrder.remove(turn);
    }
  }

  /** The endpoint that a waiting call should follow, or null if none is worth waiting for. */
  @Nullable Endpoint lastWorthWaitingFor(ClientCall call, long now) {
    Attempts attempts = call.attempts();
    Endpoint only = attempts.only;
    if (only != null) {
      return only.isWorthWaitingFor(call) ? only : null;
    }
    long latest =
        attempts.wasRefused()
            ? now
            : call.waitsForReady ? Time.NEVER : Math.max(now, attempts.lastUsefulAttemptAt);
    for (Endpoint endpoint :
        inOrder.headMap(new Turn(latest, serial), false).descendingMap().values()) {
      if (endpoint.isWorthWaitingFor(call)) {
        attempts.lastUsefulAttemptAt = endpoint.attemptAt();
        return endpoint;
      }
    }
    return null;
  }

  /** Why the endpoint that has longest to wait could not connect, if it has tried. */
  @Nullable Failure failure() {
    return inOrder.isEmpty() ? null : inOrder.lastEntry().getValue().failure();
  }
}
