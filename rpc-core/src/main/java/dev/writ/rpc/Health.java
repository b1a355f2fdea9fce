package dev.writ.rpc;

import java.util.concurrent.Flow;

/** Every server answers this on the native wire, under the same rules as its other protocols. */
@Protocol(name = "writ.Health", version = 1)
public interface Health {
  /** Whether a server wants calls. */
  enum State {
    SERVING,
    /** The application has said so, or the server is closing. */
    NOT_SERVING
  }

  /** The state now. */
  @Idempotent
  State check();

  /** The state now, then each change. A closing server sends NOT_SERVING and ends the stream. */
  Flow.Publisher<State> watch();
}
