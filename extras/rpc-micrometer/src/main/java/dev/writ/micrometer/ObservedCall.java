package dev.writ.micrometer;

import dev.writ.internal.base.Causes;
import dev.writ.rpc.Call;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import java.io.InputStream;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Stops the observation of a client's call when the call completes, fails or is cancelled. Only the
 * first of these counts. Thread-safe.
 */
final class ObservedCall {
  /**
   * The value of a tag that does not apply. Prometheus needs the same tags on every series of a
   * name.
   */
  static final String NONE = KeyValue.NONE_VALUE;

  private final Observation observation;

  private final AtomicBoolean ended = new AtomicBoolean();

  ObservedCall(Observation observation) {
    this.observation = observation;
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
      // The caller gets the original future, because cancelling a derived one would not cancel the
      // call.
      var unused = future.whenComplete((result, thrown) -> end(thrown));
    } else if (returned instanceof Flow.Publisher<?> items) {
      returned = new ObservedStream(items, this);
    } else if (returned instanceof InputStream content
        && call.method().getReturnType() == InputStream.class) {
      returned = new ObservedInputStream(content, this);
    } else {
      end(null);
    }
    return returned;
  }

  void inScope(Runnable task) {
    observation.scoped(task);
  }

  void cancelled() {
    stopOnce(Status.CANCELLED, null);
  }

  void end(@Nullable Throwable wrapped) {
    Throwable thrown = Causes.unwrap(wrapped);
    if (thrown instanceof CancellationException) {
      cancelled();
    } else if (thrown == null) {
      stopOnce(null, null);
    } else {
      stopOnce(thrown instanceof RpcException e ? e.status() : Status.APPLICATION_ERROR, thrown);
    }
  }

  private void stopOnce(@Nullable Status failure, @Nullable Throwable thrown) {
    if (!ended.getAndSet(true)) {
      stop(observation, failure, thrown);
    }
  }

  /** Tags the observation of a call, on either side, with how it ended. */
  static void stop(Observation observation, @Nullable Status failure, @Nullable Throwable thrown) {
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
