package dev.writ.internal.wire;

import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.transport.Link;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A wire as a client uses it. Thread-safe. */
public interface ClientWire {
  /** Encodes all arguments but a stream, into bytes that any connection can send. */
  Payload writeArguments(RemoteMethod method, @Nullable Object[] arguments) throws IOException;

  /** Encodes an item of the stream parameter. Only a wire with streams is asked to. */
  default Payload writeItem(RemoteMethod method, Object item) throws IOException {
    throw new UnsupportedOperationException();
  }

  /** The id of a client's nth call. */
  long callId(long n);

  /**
   * Starts speaking on a connected link.
   *
   * @param clientId with a call's id, names that call across connections
   */
  ClientSession open(Link link, UUID clientId, ClientSession.Events events);

  /** How this wire encodes the security handshake. */
  Dialect dialect();
}
