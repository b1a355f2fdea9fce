package dev.writ.client;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.base.Checks;
import dev.writ.internal.call.SharedSettings;
import dev.writ.io.Codec;
import dev.writ.rpc.CallOptions;
import dev.writ.rpc.Interceptor;
import dev.writ.security.ClientSecurity;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Makes proxies, and owns the threads and connections that they share. One client is enough for a
 * process. It and its proxies are thread-safe.
 *
 * <pre>{@code
 * try (RpcClient client = RpcClient.builder().build()) {
 *   client.proxy(Greeter.class, "127.0.0.1:9000").greet(new Text("world"));
 * }
 * }</pre>
 */
public final class RpcClient implements AutoCloseable {
  private final ClientRuntime runtime;

  private RpcClient(Builder builder) {
    runtime =
        new ClientRuntime(
            this, builder.shared, builder.deadline, builder.idleTimeout, builder.security);
  }

  /** Starts describing a client. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Makes a proxy, without connecting. Proxies of one target share its connections. With Hadoop on
   * the class path, it calls as the user who is current now.
   *
   * @param target {@code host:port}, several of those joined by commas, {@code unix:///path},
   *     {@code hadoop://host:port} for Hadoop's wire, or one whose scheme has a {@link Resolver}
   * @throws IllegalArgumentException if the interface cannot be a protocol or the target is
   *     malformed
   */
  public <T> T proxy(Class<T> protocol, String target) {
    return protocol.cast(
        Stub.create(runtime, runtime.protocol(protocol), requireNonNull(target, "target"))
            .newProxy());
  }

  /**
   * Returns a proxy like the given one, with these options laid over its own. It is cheap enough to
   * make for one call.
   */
  @SuppressWarnings("unchecked") // Both proxies implement the same interface.
  public <T> T with(T proxy, CallOptions options) {
    return (T) stubOf(proxy).with(options).newProxy();
  }

  /**
   * Ends the use of a proxy and of those made from it by {@link #with}. Calls under way go on, and
   * connections that no other proxy uses close after them. Unused connections close anyway.
   */
  public void release(Object proxy) {
    stubOf(proxy).close();
  }

  private Stub stubOf(Object proxy) {
    if (Proxy.isProxyClass(proxy.getClass())
        && Proxy.getInvocationHandler(proxy) instanceof Stub stub
        && stub.routers.runtime == runtime) {
      return stub;
    }
    throw new IllegalArgumentException(
        "This " + proxy.getClass().getName() + " is not one of this client's proxies");
  }

  /**
   * What a client is holding at one moment.
   *
   * @param calls those under way, whether sent or waiting for a connection
   * @param bufferedBytes the size of their arguments, and of stream items not yet taken
   * @param sharedConnections those of the connections that use shared memory
   */
  public record Load(int connections, long calls, long bufferedBytes, int sharedConnections) {
    /** The load of a client that shares no memory. */
    public Load(int connections, long calls, long bufferedBytes) {
      this(connections, calls, bufferedBytes, 0);
    }
  }

  /** Numbers for gauges. */
  public Load load() {
    runtime.streams.reclaim();
    return new Load(
        runtime.channels.size(),
        runtime.calls.used(),
        runtime.argumentBytes.used() + runtime.itemBytes.used(),
        runtime.sharedConnections.count());
  }

  /**
   * Cancels the calls under way, closes all connections and ends the threads that no other client
   * uses.
   */
  @Override
  public void close() {
    runtime.close();
  }

  /** Describes a client. Not thread-safe. */
  public static final class Builder {
    private final SharedSettings shared = new SharedSettings();
    private Duration deadline = Duration.ofSeconds(30);
    private Duration idleTimeout = Duration.ofMinutes(1);
    private @Nullable ClientSecurity security;

    private Builder() {}

    /** How to check servers and prove who is calling. By default, neither is done. */
    public Builder security(ClientSecurity security) {
      this.security = requireNonNull(security, "security");
      return this;
    }

    /** How long each call without a stream may take, over all attempts; 30 s by default. */
    public Builder deadline(Duration deadline) {
      this.deadline = Checks.positive(deadline, "deadline");
      return this;
    }

    /** How long a target's connections stay open without calls; a minute by default. */
    public Builder idleTimeout(Duration timeout) {
      idleTimeout = Checks.positive(timeout, "idleTimeout");
      return this;
    }

    /** Within how long a silent server is given up while calls wait for it; 20 s by default. */
    public Builder silenceTimeout(Duration timeout) {
      shared.silenceTimeout(timeout);
      return this;
    }

    /** Adds code around every call. The first one added is the outermost. */
    public Builder intercept(Interceptor interceptor) {
      shared.intercept(interceptor);
      return this;
    }

    /** Says how to send a type that Writ does not know. Servers need the same codec. */
    public <T> Builder codec(Class<T> type, Codec<T> codec) {
      shared.codec(type, codec);
      return this;
    }

    /** Lets servers name these Writables and exceptions, although no signature leads to them. */
    public Builder allow(Class<?>... types) {
      shared.allow(types);
      return this;
    }

    /** Lets servers name the Writables and exceptions of exactly this package. */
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

    /** How many calls may be under way. One target gets three quarters at most. */
    public Builder maxCalls(int calls) {
      shared.maxCalls(calls);
      return this;
    }

    /**
     * How many bytes of arguments may be held, and as many of replies; a quarter of the heap by
     * default.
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

    /** Makes the client. Its threads start with its first call, and do not keep the JVM alive. */
    public RpcClient build() {
      return new RpcClient(this);
    }
  }
}
