package dev.writ.micrometer;

import dev.writ.internal.call.Refusal;
import dev.writ.rpc.Call;
import dev.writ.rpc.CallContext;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Stops a started observation once, at whichever end of its call comes first. Thread-safe. */
final class ObservedCall {
  /** Prometheus wants the same keys on every series of a name, so none is ever left out. */
  static final String NONE = KeyValue.NONE_VALUE;

  private final Observation observation;

  /** Null on a client. */
  private final @Nullable CallContext served;

  private final Runnable afterwards;
  private final AtomicBoolean ended = new AtomicBoolean();

  ObservedCall(Observation observation, @Nullable CallContext served, Runnable afterwards) {
    this.observation = observation;
    this.served = served;
    this.afterwards = afterwards;
  }

  @Nullable Object proceed(Call call) throws Exception {
    Object returned;
    try (Observation.Scope unused = observation.openScope()) {
      returned = call.proceed();
    } catch (Throwable thrown) {
      end(thrown);
      throw thrown;
    }
    if (returned instanceof CompletionStage<?> future) {
      // The caller keeps the original, since only that passes on a cancellation.
      var unused = future.whenComplete((result, thrown) -> end(thrown));
    } else if (returned instanceof Flow.Publisher<?> items) {
      returned = new ObservedStream(items, this);
    } else {
      end(null);
      return returned;
    }
    if (served != null) {
      served.onCancel(this::cancelled); // The handler may never end what nobody waits for.
    }
    return returned;
  }

  void inScope(Runnable task) {
    observation.scoped(task);
  }

  void cancelled() {
    boolean expired = served != null && served.timeLeft().filter(Duration::isZero).isPresent();
    stop(expired ? Status.DEADLINE_EXCEEDED : Status.CANCELLED, null);
  }

  void end(@Nullable Throwable wrapped) {
    Throwable thrown =
        wrapped instanceof CompletionException && wrapped.getCause() != null
            ? wrapped.getCause()
            : wrapped;
    if (served != null ? served.isCancelled() : thrown instanceof CancellationException) {
      cancelled();
    } else if (thrown == null) {
      stop(null, null);
    } else {
      // To its caller, a nested call's failure that escapes a handler is the application's.
      boolean ofFramework = served == null || thrown instanceof Refusal;
      stop(
          ofFramework && thrown instanceof RpcException e ? e.status() : Status.APPLICATION_ERROR,
          thrown);
    }
  }

  private void stop(@Nullable Status failure, @Nullable Throwable thrown) {
    if (ended.getAndSet(true)) {
      return;
    }
    afterwards.run();
    String errorType = failure == null ? NONE : failure.name();
    if (thrown != null) {
      observation.error(thrown);
      errorType = failure == Status.APPLICATION_ERROR ? thrown.getClass().getName() : errorType;
    }
    observation
        .lowCardinalityKeyValue("rpc.status_code", failure == null ? "OK" : failure.name())
        .lowCardinalityKeyValue("error.type", errorType)
        .stop();
  }
}
