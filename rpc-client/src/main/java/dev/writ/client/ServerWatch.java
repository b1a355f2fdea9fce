package dev.writ.client;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.writ.internal.message.Failure;
import dev.writ.rpc.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows a target's servers for all its routers. If it has a resolver, that watches once, for as
 * long as any router follows. Guarded by its own monitor.
 */
final class ServerWatch {
  private static final Logger log = LoggerFactory.getLogger(ServerWatch.class);

  /** The servers with their weights, and what to tell a call if there are none. */
  static final class Servers {
    /** The resolver has yet to answer. */
    static final Servers UNKNOWN = new Servers(Map.of(), null);

    private final Map<ServerAddress, Integer> weights;
    private final @Nullable Failure absence;

    private Servers(Map<ServerAddress, Integer> weights, @Nullable Failure absence) {
      this.weights = weights;
      this.absence = absence;
    }

    Map<ServerAddress, Integer> weights() {
      return weights;
    }

    @Nullable Failure absence() {
      return absence;
    }
  }

  private final RouterGroup group;
  private final List<Runnable> followers = new ArrayList<>(1);
  private Servers servers;
  private @Nullable Subscription subscription;

  ServerWatch(RouterGroup group, Target target) {
    this.group = group;
    servers = target.resolver() == null ? new Servers(target.servers(), null) : Servers.UNKNOWN;
  }

  synchronized Servers servers() {
    if (subscription != null) {
      subscription.readNewest();
    }
    return servers;
  }

  /** The follower is run after each change, on any thread. */
  synchronized void add(Runnable follower) {
    Resolver resolver = group.target.resolver();
    if (resolver != null && subscription == null) {
      Subscription started = new Subscription(resolver);
      started.start();
      subscription = started;
    }
    followers.add(follower);
  }

  synchronized void remove(Runnable follower) {
    followers.remove(follower);
    Subscription last = subscription;
    if (followers.isEmpty() && last != null) {
      subscription = null;
      servers = Servers.UNKNOWN;
      last.close();
    }
  }

  /** One watch of the resolver. What it reports after it was closed is ignored. */
  private final class Subscription implements Resolver.Listener {
    private final Resolver resolver;
    private final CompletableFuture<AutoCloseable> handle = new CompletableFuture<>();
    private final Backoff pauses = new Backoff();
    private @Nullable Future<?> timer;

    /** The last list's addresses, since the next usually repeats nearly all of them. */
    private Map<String, ServerAddress> parsed = Map.of();

    /** Each list names all servers, so of a burst of changes only the newest is worth reading. */
    private @Nullable List<Resolver.Address> unread;

    Subscription(Resolver resolver) {
      this.resolver = resolver;
    }

    void start() {
      group.runtime.callbacks.execute(
          () -> {
            try {
              handle.complete(resolver.watch(group.target.text(), group.runtime.client, this));
            } catch (Throwable e) {
              group.first().post(this::startAgainLater);
              fail(e);
            }
          });
    }

    private void startAgainLater() {
      synchronized (ServerWatch.this) {
        if (subscription == this) {
          timer = group.first().loop.schedule(this::start, pauses.nextNanos(), NANOSECONDS);
        }
      }
    }

    @Override
    public void update(List<Resolver.Address> addresses) {
      List<Resolver.Address> copy = List.copyOf(addresses);
      publish(() -> unread = copy);
    }

    void readNewest() {
      List<Resolver.Address> addresses = unread;
      if (addresses == null) {
        return;
      }
      Map<ServerAddress, Integer> weights = new LinkedHashMap<>();
      Map<String, ServerAddress> current = new HashMap<>();
      String ifNone = "the target has no servers";
      for (Resolver.Address address : addresses) {
        try {
          ServerAddress server = parse(address.target());
          current.put(address.target(), server);
          weights.put(server, address.weight());
        } catch (IllegalArgumentException e) {
          log.warn("Skipping a server of {}: {}", group, e.getMessage());
          ifNone = "the target has no servers that it can use. " + e.getMessage();
        }
      }
      parsed = current;
      servers = new Servers(weights, Failure.refused(Status.UNAVAILABLE, ifNone));
      unread = null;
    }

    private ServerAddress parse(String address) {
      ServerAddress known = parsed.get(address);
      return known != null ? known : AddressKind.parse(address, /* target= */ group.target.text());
    }

    @Override
    public void fail(Throwable cause) {
      String reason = requireNonNullElseGet(cause.getMessage(), cause::toString);
      Failure ifNone =
          Failure.refused(Status.UNAVAILABLE, "cannot find the target's servers: " + reason)
              .causedBy(cause);
      publish(() -> servers = new Servers(servers().weights(), ifNone));
    }

    private void publish(Runnable change) {
      List<Runnable> told;
      synchronized (ServerWatch.this) {
        if (subscription != this) {
          return;
        }
        change.run();
        told = List.copyOf(followers);
      }
      told.forEach(Runnable::run);
    }

    void close() {
      if (timer != null) {
        timer.cancel(false);
      }
      var unused = handle.thenAcceptAsync(this::closeHandle, group.runtime.callbacks);
    }

    private void closeHandle(AutoCloseable opened) {
      try {
        opened.close();
      } catch (Exception e) {
        log.warn("Cannot stop following {}", group, e);
      }
    }
  }
}
