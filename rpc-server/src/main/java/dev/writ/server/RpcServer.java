package dev.writ.server;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.base.Checks;
import dev.writ.internal.base.Time;
import dev.writ.internal.call.ActiveCall;
import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.codec.value.Values;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.protocol.Service;
import dev.writ.internal.protocol.Services;
import dev.writ.internal.security.HandshakePool;
import dev.writ.internal.threads.IoLoops;
import dev.writ.internal.threads.Threads;
import dev.writ.internal.threads.Unloading;
import dev.writ.internal.wire.ServerWire;
import dev.writ.internal.wire.hadoop.HadoopWire;
import dev.writ.internal.wire.writ.NativeWire;
import dev.writ.io.Codec;
import dev.writ.rpc.Interceptor;
import dev.writ.security.ServerSecurity;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves implementations of interfaces, and keeps the JVM alive until it is closed. Handlers run
 * concurrently and may block. Thread-safe.
 *
 * <pre>{@code
 * RpcServer server = RpcServer.builder().bind("127.0.0.1", 9000).serve(Greeter.class, greeter).start();
 * }</pre>
 */
public final class RpcServer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(RpcServer.class);

  private final ServerRuntime runtime;
  private final Acceptor acceptor;
  private final HealthHandler health = new HealthHandler();
  private final long drainNanos;
  private final Queue<Runnable> beforeDrain = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CountDownLatch terminated = new CountDownLatch(1);

  private RpcServer(Builder builder) throws IOException {
    Values values = builder.shared.values();
    List<Service> services = new ArrayList<>();
    for (Map.Entry<Class<?>, Object> entry : builder.served) {
      services.add(new Service(new ProtocolModel(entry.getKey(), values), entry.getValue()));
    }
    Services all = new Services(services, new BuiltIns(services, health));
    List<ServerWire> wires = List.of(NativeWire.forServer(values, all), HadoopWire.forServer(all));
    drainNanos = Time.nanos(builder.drainTimeout);
    try (Unloading.NettyScope unused = Unloading.enterNetty()) {
      runtime =
          new ServerRuntime(
              builder.shared, builder.handlerThreads, builder.executor, builder.slowCall);
    }
    ServerSecurity security = builder.security;
    HandshakePool handshakes =
        security == null ? null : new HandshakePool(security, wires, all, runtime.limits);
    boolean mayBePublic = builder.insecure || (handshakes != null && handshakes.authenticates());
    try (Unloading.NettyScope unused = Unloading.enterNetty()) {
      acceptor = new Acceptor(builder.addresses(), mayBePublic, handshakes, wires, runtime);
    }
  }

  /** Starts describing a server. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * The TCP port, which is how to learn a free one that was picked for port 0.
   *
   * @throws IllegalStateException if the server listens only on Unix domain sockets
   */
  public int port() {
    return acceptor.addresses().get(0).port();
  }

  /** The string by which clients reach this server. */
  public String target() {
    return targets().get(0);
  }

  /** The {@link #target}, and then that of each socket that {@link Builder#alsoBind} has added. */
  public List<String> targets() {
    return acceptor.addresses().stream().map(ListenAddress::target).toList();
  }

  /**
   * Sets what {@link dev.writ.rpc.Health} reports until the server closes. Calls are served either
   * way.
   */
  public void setServing(boolean serving) {
    health.setServing(serving);
  }

  /**
   * What a server is holding at one moment.
   *
   * @param calls those that are queued or running
   * @param queuedCalls those that wait for a handler thread
   * @param bufferedBytes the size of requests, untaken stream items and unsent replies
   * @param refusedCalls how many, since the start, were turned away for load or size, or expired,
   *     before a handler ran
   * @param sharedConnections those of the connections that use shared memory
   */
  public record Load(
      int connections,
      long calls,
      long queuedCalls,
      long bufferedBytes,
      long refusedCalls,
      int sharedConnections) {
    /** The load of a server that shares no memory. */
    public Load(
        int connections, long calls, long queuedCalls, long bufferedBytes, long refusedCalls) {
      this(connections, calls, queuedCalls, bufferedBytes, refusedCalls, 0);
    }
  }

  /** Numbers for gauges. */
  public Load load() {
    return new Load(
        acceptor.connections(),
        runtime.calls.used(),
        Math.max(0, runtime.queued.sum()),
        runtime.replyBudget.buffered(),
        runtime.refused.sum(),
        runtime.sharedConnections.count());
  }

  /** Adds an action that {@link #close} runs first, while calls are still accepted. */
  public void beforeDrain(Runnable action) {
    beforeDrain.add(requireNonNull(action, "action"));
    if (closing.get()) {
      runBeforeDrain();
    }
  }

  /** Waits until the server has been closed and has stopped. */
  public void awaitTermination() throws InterruptedException {
    terminated.await();
  }

  /**
   * Tells clients to go elsewhere, finishes the calls that were accepted, and stops. Handlers that
   * outlast the drain timeout are cancelled and interrupted. Called by one of this server's own
   * handlers, it returns at once and the server stops after that call.
   */
  @Override
  public void close() {
    boolean wouldAwaitItself =
        IoLoops.isIoThread()
            || (ActiveCall.onThisThread() instanceof ServerCall call
                && call.connection.runtime == runtime);
    if (wouldAwaitItself) {
      Threads.start("writ-server-close", /* daemon= */ false, this::close);
    } else if (closing.getAndSet(true)) {
      Uninterruptibles.awaitUninterruptibly(terminated);
    } else {
      stop();
    }
  }

  private void stop() {
    try {
      health.close();
      runBeforeDrain();
    } finally {
      acceptor.drain(Time.after(Time.now(), drainNanos));
      runtime.close();
      acceptor.close();
      terminated.countDown();
    }
  }

  private void runBeforeDrain() {
    for (Runnable action = beforeDrain.poll(); action != null; action = beforeDrain.poll()) {
      try {
        action.run();
      } catch (Throwable e) {
        log.warn("An action before the drain failed", e);
      }
    }
  }

  @Override
  public String toString() {
    return "RpcServer at " + target();
  }

  /** Describes a server. Not thread-safe. */
  public static final class Builder {
    private final SharedSettings shared = new SharedSettings();
    private final List<Map.Entry<Class<?>, Object>> served = new ArrayList<>();
    private ListenAddress address = new ListenAddress.Tcp("127.0.0.1", 0);
    private final List<ListenAddress> furtherAddresses = new ArrayList<>();
    private @Nullable ServerSecurity security;
    private boolean insecure;
    private @Nullable Integer handlerThreads;
    private @Nullable Executor executor;
    private Duration drainTimeout = Duration.ofSeconds(30);
    private Duration slowCall = Duration.ofSeconds(1);

    private Builder() {}

    /** Where to listen; port 0 picks a free one. By default, a free port on loopback. */
    public Builder bind(String host, int port) {
      if (port < 0 || port > 0xffff) {
        throw new IllegalArgumentException("port must be from 0 to 65535, but was " + port);
      }
      address = new ListenAddress.Tcp(requireNonNull(host, "host"), port);
      return this;
    }

    /** Listens on a Unix domain socket, replacing one that a dead process left behind. */
    public Builder bind(Path socket) {
      address = new ListenAddress.Unix(socket.toAbsolutePath());
      return this;
    }

    /**
     * Listens on this Unix domain socket as well as where {@code bind} says. All clients get the
     * same services, security and limits.
     */
    public Builder alsoBind(Path socket) {
      furtherAddresses.add(new ListenAddress.Unix(socket.toAbsolutePath()));
      return this;
    }

    private List<ListenAddress> addresses() {
      return Stream.concat(Stream.of(address), furtherAddresses.stream()).toList();
    }

    /**
     * What to demand of every connection. A server that authenticates its callers may listen on any
     * address.
     */
    public Builder security(ServerSecurity security) {
      this.security = requireNonNull(security, "security");
      return this;
    }

    /**
     * Allows an address other than loopback without authentication, where anyone who can connect
     * can call.
     */
    public Builder insecure() {
      insecure = true;
      return this;
    }

    /** Serves an implementation. Call it once for each protocol. */
    public <T> Builder serve(Class<T> protocol, T implementation) {
      served.add(
          Map.entry(protocol, protocol.cast(requireNonNull(implementation, "implementation"))));
      return this;
    }

    /**
     * A strict limit on how many handlers run at once. Without it 256 do, and more while some are
     * stuck. Threads start only when others block.
     */
    public Builder handlerThreads(int threads) {
      handlerThreads = Checks.positive(threads, "handlerThreads");
      return this;
    }

    /**
     * Runs handlers on this executor, which the server does not shut down. If it has a fixed size,
     * give that to {@link #handlerThreads} too, so that clients take turns.
     */
    public Builder executor(Executor executor) {
      this.executor = requireNonNull(executor, "executor");
      return this;
    }

    /** How long {@link RpcServer#close} waits for accepted calls; 30 s by default. */
    public Builder drainTimeout(Duration timeout) {
      if (timeout.isNegative()) {
        throw new IllegalArgumentException("drainTimeout must not be negative, but was " + timeout);
      }
      drainTimeout = timeout;
      return this;
    }

    /** Logs the calls that spend this long in the queue and the handler; 1 s by default. */
    public Builder slowCallThreshold(Duration threshold) {
      slowCall = Checks.positive(threshold, "slowCallThreshold");
      return this;
    }

    /** Adds code around every handler. The first one added is the outermost. */
    public Builder intercept(Interceptor interceptor) {
      shared.intercept(interceptor);
      return this;
    }

    /** Says how to send a type that Writ does not know. Clients need the same codec. */
    public <T> Builder codec(Class<T> type, Codec<T> codec) {
      shared.codec(type, codec);
      return this;
    }

    /** Lets clients name these Writables, although no signature leads to them. */
    public Builder allow(Class<?>... types) {
      shared.allow(types);
      return this;
    }

    /** Lets clients name the Writables of exactly this package. */
    public Builder allowPackage(String name) {
      shared.allowPackage(name);
      return this;
    }

    /**
     * The {@code org.apache.hadoop.conf.Configuration} that {@code Configurable} Writables are
     * given when they are read; Hadoop's default one otherwise.
     */
    public Builder hadoopConfiguration(Object configuration) {
      shared.hadoopConfiguration(configuration);
      return this;
    }

    /** The largest arguments, result or stream item; 64 MiB by default, or less on a small heap. */
    public Builder maxMessageBytes(int bytes) {
      shared.maxMessageBytes(bytes);
      return this;
    }

    /** The largest arguments or incoming stream item, if less than {@link #maxMessageBytes}. */
    public Builder maxRequestBytes(int bytes) {
      shared.maxRequestBytes(bytes);
      return this;
    }

    /** How many calls may be queued or running. One connection gets three quarters at most. */
    public Builder maxCalls(int calls) {
      shared.maxCalls(calls);
      return this;
    }

    /**
     * How many bytes of requests and small unsent replies may be held; a quarter of the heap by
     * default. A client whose unsent replies near this gets no more calls started.
     */
    public Builder maxBufferedBytes(long bytes) {
      shared.maxBufferedBytes(bytes);
      return this;
    }

    /**
     * How many busy connections over Unix sockets may move to shared memory, of which each takes 1
     * MiB; 64 by default. With 0, all stay on their sockets.
     */
    public Builder maxSharedConnections(int connections) {
      shared.maxSharedConnections(connections);
      return this;
    }

    /** Within how long a silent client is given up while it has calls; 20 s by default. */
    public Builder silenceTimeout(Duration timeout) {
      shared.silenceTimeout(timeout);
      return this;
    }

    /**
     * Checks the protocols and starts listening.
     *
     * @throws IllegalArgumentException if an interface cannot be a protocol
     * @throws IllegalStateException if the address is not loopback and the server neither
     *     authenticates nor is {@link #insecure}
     * @throws IOException if the address cannot be listened on
     */
    public RpcServer start() throws IOException {
      return new RpcServer(this);
    }
  }
}
