package dev.writ.client;

import com.google.common.collect.MapMaker;
import dev.writ.internal.base.Limits;
import dev.writ.internal.base.Time;
import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.codec.value.Values;
import dev.writ.internal.hadoop.StatedUser;
import dev.writ.internal.message.Budget;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.ring.SharedConnections;
import dev.writ.internal.security.ClientPolicy;
import dev.writ.internal.stream.StreamBudget;
import dev.writ.internal.threads.IoLoops;
import dev.writ.internal.threads.Unloading;
import dev.writ.internal.wire.ClientWire;
import dev.writ.internal.wire.hadoop.HadoopWire;
import dev.writ.internal.wire.writ.NativeWire;
import dev.writ.rpc.Interceptor;
import dev.writ.security.ClientSecurity;
import io.netty.channel.Channel;
import io.netty.util.concurrent.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What all proxies of one client share: settings, threads, budgets, and a {@link RouterGroup} for
 * each target. Thread-safe.
 */
final class ClientRuntime {
  final RpcClient client;
  final @Nullable ClientPolicy security;
  final Limits limits;
  final List<Interceptor> interceptors;
  final long deadlineNanos;
  final long idleNanos;
  final Budget calls;
  final Budget argumentBytes;

  /** For stream items. It is separate, so that a slow subscriber cannot get new calls refused. */
  final Budget itemBytes;

  final Budget connectionBytes;

  /** Decides how far streamed results may run ahead of their subscribers. */
  final StreamBudget streams;

  final Ticker clock;
  final IoLoops loops;

  /** The open and connecting ones. The shared loops outlive this client, so it closes them. */
  final Set<Channel> channels = ConcurrentHashMap.newKeySet();

  final CallbackPool callbacks = new CallbackPool();
  final SharedConnections sharedConnections;

  private final @Nullable Runnable stopRenewal;
  private final Values values;
  private final NativeWire nativeWire;

  private final Map<Class<?>, ProtocolModel> protocols = new ConcurrentHashMap<>();

  /** A group lives as long as a proxy, a connection or a timer refers to it. */
  private final Map<GroupKey, RouterGroup> groups = new MapMaker().weakValues().makeMap();

  private final AtomicBoolean closed = new AtomicBoolean();

  /**
   * Proxies share connections only if they call as the same user, whom a connection names when it
   * opens. On Hadoop's wire it names the protocol too; on the native wire that is null.
   */
  private record GroupKey(String target, StatedUser user, @Nullable ProtocolModel protocol) {}

  ClientRuntime(
      RpcClient client,
      SharedSettings settings,
      Duration deadline,
      Duration idleTimeout,
      @Nullable ClientSecurity security) {
    this.client = client;
    this.security = (ClientPolicy) security;
    stopRenewal = this.security == null ? null : this.security.keepFresh();
    limits = settings.limits(Runtime.getRuntime().maxMemory());
    interceptors = settings.interceptors();
    deadlineNanos = Time.nanos(deadline);
    idleNanos = Time.nanos(idleTimeout);
    calls = new Budget(limits.calls());
    argumentBytes = new Budget(limits.bufferedBytes());
    connectionBytes = new Budget(2 * argumentBytes.limit()); // Unsent arguments count here again.
    itemBytes = new Budget(limits.bufferedBytes());
    streams = new StreamBudget(itemBytes);
    sharedConnections = new SharedConnections(settings.maxSharedConnections(), callbacks);
    values = settings.values();
    nativeWire = new NativeWire(values);
    clock = settings.clock();
    loops = SharedLoops.acquire(clock);
  }

  ProtocolModel protocol(Class<?> type) {
    return protocols.computeIfAbsent(type, unread -> new ProtocolModel(unread, values));
  }

  RouterGroup routers(String target, ProtocolModel protocol, StatedUser user) {
    if (isClosed()) {
      throw new IllegalStateException("The client is closed");
    }
    callbacks.clearContextsOf(protocol.hadoop());
    int limit = limits.messageBytes();
    Function<ClientWire, RouterGroup> create =
        wire -> new RouterGroup(this, Target.parse(target, protocol.type()), wire);
    return switch (AddressKind.wireOf(target)) {
      case NATIVE -> {
        nativeWire.bind(protocol);
        yield groups.computeIfAbsent(
            new GroupKey(target, user, null),
            key -> create.apply(nativeWire.forClient(limit, user)));
      }
      case HADOOP ->
          groups.computeIfAbsent(
              new GroupKey(target, user, protocol),
              key -> create.apply(HadoopWire.forClient(protocol, user, limit)));
    };
  }

  boolean isClosed() {
    return closed.get();
  }

  void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    List.copyOf(groups.values()).stream()
        .flatMap(group -> group.routers().stream())
        .map(TargetRouter::close)
        .toList()
        .forEach(CompletableFuture::join);
    for (Channel channel : List.copyOf(channels)) {
      channel.close().awaitUninterruptibly();
    }
    SharedLoops.release(clock);
    if (stopRenewal != null) {
      stopRenewal.run();
    }
    callbacks.close();
    Unloading.afterClose();
  }
}
