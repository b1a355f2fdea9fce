package dev.writ.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.message.Budget;
import dev.writ.internal.wire.ClientWire;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The routers of one target, and what they share. There is one until it is saturated. Then more are
 * put to use, each with a loop and connections of its own, and the callers' threads are divided
 * among them. A call stays with its router through all attempts. Thread-safe.
 */
final class RouterGroup {
  /** After each such time with only light load, half of the routers are put out of use. */
  private static final long CALM_NANOS = SECONDS.toNanos(5);

  final ClientRuntime runtime;
  final Target target;
  final ClientWire wire;
  final ServerWatch watch;
  final Retries retries;
  final Budget.Share callShare;
  final Budget.Share byteShare;

  /** The bytes held by calls with open futures, admitted or not. */
  final AtomicLong futureBytes = new AtomicLong();

  private final AtomicInteger proxies = new AtomicInteger();

  /** The loop of each router that there may be. */
  private final List<EventLoop> loops = new ArrayList<>();

  private final TargetRouter first;

  // These are written under the monitor. Routers are only added, and before they count as in use.
  private volatile TargetRouter[] routers;
  private volatile int inUse = 1;
  private long calmSince;
  private long nextGrowthAt;

  RouterGroup(ClientRuntime runtime, Target target, ClientWire wire) {
    this.runtime = runtime;
    this.target = target;
    this.wire = wire;
    watch = new ServerWatch(this, target);
    retries = new Retries(runtime.clock::nanoTime);
    callShare = runtime.calls.newShare();
    byteShare = runtime.argumentBytes.newShare();
    runtime.loops.group().forEach(loop -> loops.add((EventLoop) loop));
    Collections.rotate(loops, -loops.indexOf(runtime.loops.group().next()));
    first = new TargetRouter(this, 0, loops.get(0));
    routers = new TargetRouter[] {first};
  }

  TargetRouter first() {
    return first;
  }

  boolean canSpread() {
    return loops.size() > 1;
  }

  /**
   * The router for this thread's next call. The first stands in for one that has no connection, so
   * that no call waits or fails because the target has spread.
   */
  TargetRouter router() {
    int count = inUse;
    if (count == 1) {
      return first;
    }
    TargetRouter own = routers[Math.floorMod(Thread.currentThread().getId(), count)];
    return own.connected ? own : first;
  }

  /** Whether the router with this index may get more calls. */
  boolean uses(int index) {
    return proxies.get() > 0 && index < inUse;
  }

  /** One of the routers has judged its load. */
  synchronized void adaptTo(LoadMeter.Load load) {
    long now = runtime.clock.nanoTime();
    if (load == LoadMeter.Load.LIGHT) {
      shrink(now);
      return;
    }
    calmSince = now;
    if (load == LoadMeter.Load.SATURATED && now >= nextGrowthAt) {
      nextGrowthAt = now + LoadMeter.PERIOD_NANOS;
      grow();
    }
  }

  /** Doubles the routers in use, unless some of them have yet to connect and take their part. */
  private void grow() {
    int count = inUse;
    if (Arrays.stream(routers, 0, count).allMatch(router -> router.connected)) {
      count = Math.min(2 * count, loops.size());
    }
    TargetRouter[] grown = Arrays.copyOf(routers, Math.max(count, routers.length));
    for (int i = routers.length; i < count; i++) {
      grown[i] = new TargetRouter(this, i, loops.get(i));
    }
    routers = grown;
    inUse = count;
    Arrays.stream(grown, 0, count).forEach(TargetRouter::connectSoon);
  }

  private void shrink(long now) {
    int before = inUse;
    int count = before;
    for (; count > 1 && now - calmSince >= CALM_NANOS; calmSince += CALM_NANOS) {
      count = (count + 1) / 2;
    }
    inUse = count;
    Arrays.stream(routers, count, before).forEach(TargetRouter::disconnectSoonIfUnused);
  }

  void addProxy() {
    proxies.incrementAndGet();
  }

  void removeProxy() {
    if (proxies.decrementAndGet() == 0) {
      routers().forEach(TargetRouter::disconnectSoonIfUnused);
    }
  }

  /** All that have ever been in use. */
  List<TargetRouter> routers() {
    return List.of(routers);
  }

  @Override
  public String toString() {
    return target.text();
  }
}
