package dev.writ.internal.transport;

import dev.writ.internal.message.Payload;
import dev.writ.rpc.Status;
import java.io.IOException;

/**
 * Awaits one message. At most one method is called, on the event loop: none if the peer gives up.
 */
public interface Receiver {
  /** The message is complete, and now the receiver's to release. */
  void accept(Payload message) throws IOException;

  /**
   * The message is being skipped, because it is too large or there is no room for it. Unless the
   * receiver can do without it, that ends the connection.
   */
  default void reject(Status status, String reason) throws IOException {
    throw new IOException(reason);
  }
}
