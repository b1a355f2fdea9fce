package dev.writ.internal.wire;

import dev.writ.rpc.Status;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A connection is refused before any call. The peer may be told the message, never the cause. */
public final class HandshakeException extends IOException {
  private static final long serialVersionUID = 1;

  private final Status status;

  public HandshakeException(Status status, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.status = status;
  }

  public HandshakeException(String message, @Nullable Throwable cause) {
    this(Status.UNAUTHENTICATED, message, cause);
  }

  public HandshakeException(String message) {
    this(message, null);
  }

  public Status status() {
    return status;
  }
}
