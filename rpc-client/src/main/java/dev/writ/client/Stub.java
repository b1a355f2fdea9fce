package dev.writ.client;

import dev.writ.internal.base.Refusal;
import dev.writ.internal.base.Time;
import dev.writ.internal.call.ActiveCall;
import dev.writ.internal.call.Interception;
import dev.writ.internal.hadoop.HadoopRuntime;
import dev.writ.internal.hadoop.StatedUser;
import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.LocalMethods;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.protocol.Signature.Style;
import dev.writ.internal.stream.ChunkInputStream;
import dev.writ.internal.stream.FutureInputStream;
import dev.writ.internal.stream.Subscriptions;
import dev.writ.rpc.CallOptions;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What is behind a proxy: it turns each invocation into a call, on the caller's thread. */
final class Stub implements InvocationHandler, Closeable {
  private static final Object[] NO_ARGUMENTS = {};

  final RouterGroup routers;

  private final ProtocolModel protocol;
  private final CallOptions options;
  private final long unaryNanos;
  private final long streamNanos;

  /** Shared with the stubs that {@link #with} makes. */
  private final AtomicBoolean released;

  private Stub(
      ProtocolModel protocol, RouterGroup routers, CallOptions options, AtomicBoolean released) {
    this.protocol = protocol;
    this.routers = routers;
    this.options = options;
    this.released = released;
    this.unaryNanos = options.deadline().map(Time::nanos).orElse(routers.runtime.deadlineNanos);
    this.streamNanos = options.deadline().map(Time::nanos).orElse(Time.NEVER);
  }

  static Stub create(ClientRuntime runtime, ProtocolModel protocol, String target) {
    ProxyAccess.check(protocol.type());
    HadoopRuntime hadoop = protocol.hadoop();
    RouterGroup routers =
        runtime.routers(
            target, protocol, hadoop == null ? StatedUser.ofProcess() : hadoop.currentUser());
    routers.addProxy();
    return new Stub(protocol, routers, CallOptions.defaults(), new AtomicBoolean());
  }

  Stub with(CallOptions newer) {
    return new Stub(protocol, routers, options.and(newer), released);
  }

  Object newProxy() {
    return Proxy.newProxyInstance(
        protocol.type().getClassLoader(), new Class<?>[] {protocol.type()}, this);
  }

  @Override
  public void close() {
    if (!released.getAndSet(true)) {
      routers.removeProxy();
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method invoked, @Nullable Object @Nullable [] given)
      throws Throwable {
    @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
    RemoteMethod method = protocol.find(invoked);
    if (method == null) {
      return invokeLocally(proxy, invoked, arguments);
    }
    try (InputStreamArgument source =
        InputStreamArgument.among(arguments, method, routers.runtime)) {
      return routers.runtime.interceptors.isEmpty()
          ? send(method, arguments, source, options.metadata())
          : intercept(method, arguments, source);
    } catch (RpcException e) {
      RpcException failure = e instanceof Refusal refusal ? refusal.asPlainFailure() : e;
      return switch (method.signature().declaredStyle()) {
        case BLOCKING ->
            throw method.exceptions().declaresIoException()
                ? new IOException(failure.getMessage(), failure)
                : failure;
        case FUTURE -> CompletableFuture.failedFuture(failure);
        case STREAM -> Subscriptions.failed(failure);
      };
    }
  }

  private @Nullable Object intercept(
      RemoteMethod method, @Nullable Object[] arguments, @Nullable InputStreamArgument source)
      throws Exception {
    Map<String, String> metadata = new LinkedHashMap<>(options.metadata());
    return new Interception(routers.runtime.interceptors, method, arguments, metadata) {
      @Override
      protected Optional<String> target() {
        return Optional.of(routers.toString());
      }

      @Override
      protected @Nullable Object last() throws Throwable {
        return send(
            method,
            arguments,
            source,
            metadata.isEmpty() ? Map.of() : new LinkedHashMap<>(metadata));
      }
    }.run();
  }

  /** Interceptors see an {@code InputStream}, and a call sees a publisher of its chunks. */
  private @Nullable Object send(
      RemoteMethod method,
      @Nullable Object[] arguments,
      @Nullable InputStreamArgument source,
      Map<String, String> metadata)
      throws Throwable {
    if (source == null) {
      return resultOf(method, call(method, arguments, metadata));
    }
    InputStreamArgument.Use use = source.newUse();
    try {
      return resultOf(
          method, call(method, method.withStream(method.withoutStream(arguments), use), metadata));
    } catch (Throwable thrown) {
      use.end(); // The call may never have started.
      throw thrown;
    }
  }

  private @Nullable Object resultOf(RemoteMethod method, @Nullable Object started)
      throws Throwable {
    if (method.returnsInputStream() && started instanceof Flow.Publisher<?> chunks) {
      return method.signature().declaredStyle() == Style.FUTURE
          ? FutureInputStream.open(chunks, routers.runtime.callbacks)
          : ChunkInputStream.open(chunks);
    }
    return started;
  }

  private @Nullable Object call(
      RemoteMethod method, @Nullable Object[] arguments, Map<String, String> metadata)
      throws Throwable {
    if (released.get()) {
      throw Failure.refused(Status.CANCELLED, "the proxy has been released")
          .toException(method + " at " + routers);
    }
    TargetRouter router = routers.router();
    ClientCall call =
        switch (method.style()) {
          case BLOCKING -> new BlockingCall(router, method);
          case FUTURE -> new FutureCall(router, method);
          case STREAM -> new StreamCall(router, method);
        };
    ActiveCall outer = ActiveCall.onThisThread();
    HadoopRuntime hadoop = protocol.hadoop();
    call.prepare(
        arguments,
        hadoop == null ? metadata : hadoop.callerContexts().addCurrentTo(metadata),
        options.waitsForReady(),
        method.hasStream() ? streamNanos : unaryNanos,
        outer == null ? Time.NEVER : outer.expiry());
    if (call instanceof BlockingCall) {
      router.aboutToPost(); // It goes into the mailbox by itself.
    }
    return call.start();
  }

  private @Nullable Object invokeLocally(Object proxy, Method method, @Nullable Object[] arguments)
      throws Throwable {
    if (LocalMethods.isClose(protocol.type(), method)) {
      close();
      return null;
    }
    if (method.isDefault()) {
      return LocalMethods.invokeDefault(proxy, method, arguments);
    }
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      default -> protocol.type().getSimpleName() + " at " + routers;
    };
  }
}
