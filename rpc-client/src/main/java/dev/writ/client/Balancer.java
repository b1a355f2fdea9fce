package dev.writ.client;

import dev.writ.internal.call.Time;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a server for a call: the less loaded of two that are drawn by weight. Always taking the
 * least loaded would send all calls of an idle client to one server.
 */
final class Balancer {
  private Balancer() {}

  /** Returns null if no server that the call may use is connected. */
  static @Nullable Endpoint choose(List<Endpoint> endpoints, @Nullable Attempts attempts) {
    if (endpoints.size() == 1) {
      return isUsable(endpoints.get(0), attempts) ? endpoints.get(0) : null;
    }
    Endpoint healthy = betterOfTwo(endpoints, attempts, Time.now());
    return healthy != null ? healthy : betterOfTwo(endpoints, attempts, Time.NEVER);
  }

  private static @Nullable Endpoint betterOfTwo(
      List<Endpoint> endpoints, @Nullable Attempts attempts, long now) {
    Endpoint first = draw(endpoints, attempts, now, null);
    Endpoint second = draw(endpoints, attempts, now, first);
    return first == null || second == null || first.load() <= second.load() ? first : second;
  }

  private static @Nullable Endpoint draw(
      List<Endpoint> endpoints, @Nullable Attempts attempts, long now, @Nullable Endpoint except) {
    Endpoint drawn = null;
    long total = 0;
    for (int i = 0; i < endpoints.size(); i++) {
      Endpoint endpoint = endpoints.get(i);
      if (endpoint != except && isUsable(endpoint, attempts) && !endpoint.isShunned(now)) {
        total += endpoint.weight;
        if (ThreadLocalRandom.current().nextLong(total) < endpoint.weight) {
          drawn = endpoint;
        }
      }
    }
    return drawn;
  }

  private static boolean isUsable(Endpoint endpoint, @Nullable Attempts attempts) {
    return endpoint.connection() != null && (attempts == null || attempts.mayUse(endpoint));
  }
}
