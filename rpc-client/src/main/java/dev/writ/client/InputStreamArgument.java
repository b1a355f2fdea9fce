package dev.writ.client;

import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.stream.Dropped;
import dev.writ.internal.stream.InputStreamPublisher;
import java.io.InputStream;
import java.lang.ref.Cleaner;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The {@link InputStream} that a caller has passed. It is closed once the proxy's method has
 * returned and every call made for it has ended. So an interceptor may proceed again while nothing
 * has been read, and the stream is closed even if none proceeds. Thread-safe.
 */
final class InputStreamArgument implements AutoCloseable {
  private final RemoteMethod method;
  private final InputStreamPublisher source;
  private final Executor executor;

  /** The proxy's method, and each open call. */
  private final AtomicInteger users = new AtomicInteger(1);

  private InputStreamArgument(RemoteMethod method, InputStream in, ClientRuntime runtime) {
    this.method = method;
    this.executor = runtime.callbacks;
    this.source =
        new InputStreamPublisher(
            in, /* isResult= */ false, runtime.limits.messageBytes(), executor);
  }

  /** Null if the arguments hold none. */
  static @Nullable InputStreamArgument among(
      @Nullable Object[] arguments, RemoteMethod method, ClientRuntime runtime) {
    return method.takesInputStream()
            && arguments[method.streamParameter()] instanceof InputStream in
        ? new InputStreamArgument(method, in, runtime)
        : null;
  }

  /** For one call, which must end it. */
  Use newUse() {
    if (!source.isUnused()) {
      throw new IllegalStateException(
          method + " cannot be called again, because its InputStream has been read or closed");
    }
    users.incrementAndGet();
    return new Use();
  }

  @Override
  public void close() {
    if (users.decrementAndGet() == 0) {
      source.close();
    }
  }

  private void callEnded() {
    if (users.decrementAndGet() == 0) {
      executor.execute(source::close);
    }
  }

  /** The argument as one call's stream. */
  final class Use implements Flow.Publisher<byte[]> {
    /** A call that returns a publisher never starts or ends if nobody subscribes. */
    private final Cleaner.Cleanable end =
        Dropped.CLEANER.register(this, InputStreamArgument.this::callEnded);

    @Override
    public void subscribe(Flow.Subscriber<? super byte[]> subscriber) {
      source.subscribe(subscriber);
    }

    /** Only the first time counts. */
    void end() {
      end.clean();
    }
  }
}
