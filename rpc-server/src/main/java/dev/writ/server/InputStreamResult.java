package dev.writ.server;

import dev.writ.internal.stream.InputStreamPublisher;
import dev.writ.internal.stream.Subscriptions;
import java.io.InputStream;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a handler has returned: an {@link InputStream}, or a future of one. */
record InputStreamResult(Object returned, ServerRuntime runtime) {
  /** Gives its chunks or its failure, now or on the thread that completes the future. */
  void whenReady(Consumer<Flow.Publisher<?>> action) {
    if (returned instanceof CompletionStage<?> future) {
      var unused =
          future.whenComplete(
              (stream, thrown) ->
                  action.accept(thrown == null ? chunksOf(stream) : Subscriptions.failed(thrown)));
    } else {
      action.accept(chunksOf(returned));
    }
  }

  /** Closes a stream that will not be sent. */
  void discard() {
    whenReady(
        chunks -> {
          if (chunks instanceof InputStreamPublisher source) {
            runtime.callbacks.execute(source::close);
          }
        });
  }

  private Flow.Publisher<?> chunksOf(@Nullable Object stream) {
    return stream instanceof InputStream in
        ? new InputStreamPublisher(
            in, /* isResult= */ true, runtime.limits.messageBytes(), runtime.callbacks)
        : Subscriptions.failed(new NullPointerException("the handler gave no InputStream"));
  }
}
