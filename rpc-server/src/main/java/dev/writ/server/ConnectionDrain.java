package dev.writ.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.writ.rpc.Status;
import java.io.IOException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a connection when its server closes: new calls are refused, the accepted ones are answered,
 * and after a short linger it closes. Owned by the connection's event loop.
 */
final class ConnectionDrain {
  private final ServerConnection connection;
  private final Consumer<ServerConnection> whenGone;
  private boolean begun;
  private int lingerMillis;
  private @Nullable Future<?> linger;

  /**
   * @param whenGone is told once the channel is closed, for whatever reason, and no handler runs
   */
  ConnectionDrain(ServerConnection connection, Consumer<ServerConnection> whenGone) {
    this.connection = connection;
    this.whenGone = whenGone;
  }

  void begin() {
    assert connection.isOwner();
    if (!begun && connection.isOpen()) {
      begun = true;
      if (connection.session().isEstablished()) {
        // The linger lets calls on their way be refused. A client that was told closes sooner.
        lingerMillis = connection.session().sendDrain() ? 1000 : 100;
        advance();
      } else {
        connection.abort(new IOException("the server is shutting down"));
      }
    }
  }

  boolean hasBegun() {
    return begun;
  }

  /** Call this when a call has finished, the outbox has emptied or the connection has closed. */
  void advance() {
    assert connection.isOwner();
    if (connection.admission.hasUnfinished()) {
      return;
    }
    if (!connection.channel().isOpen()) {
      connection.calls.stopTimer();
      whenGone.accept(connection);
    } else if (begun && connection.isOpen() && linger == null && connection.outbox().isEmpty()) {
      linger =
          connection.channel().eventLoop().schedule(this::endLinger, lingerMillis, MILLISECONDS);
    }
  }

  /** A slow reader may still be taking its last reply. The linger then starts again after that. */
  private void endLinger() {
    linger = null;
    if (connection.outbox().isEmpty()) {
      terminate();
    }
  }

  /** Closes without waiting for the calls that are left. */
  void terminate() {
    assert connection.isOwner();
    connection.interruptCalls(Status.UNAVAILABLE, "the server stopped before the call finished");
    connection.sayGoodbye(Status.UNAVAILABLE, "the server has stopped");
  }

  void stopTimer() {
    if (linger != null) {
      linger.cancel(false);
    }
  }
}
