package dev.writ.internal.wire;

import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.transport.Session;
import java.io.IOException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The client's side of one connection. Owned by its event loop. */
public interface ClientSession extends Session {
  /**
   * Sends the handshake; {@link Events#onReady} follows, perhaps before this returns.
   *
   * @param login null for a client without security
   */
  void start(@Nullable Login login);

  /**
   * Sends a call, whose arguments stay the caller's to release.
   *
   * @return null if it has been handed to the socket already
   * @throws IOException if this call cannot be sent; the connection is unharmed
   */
  Outbox.@Nullable Queued sendCall(OutgoingCall call) throws IOException;

  /** Tells the server, if the wire can, that nobody waits for this call. */
  void sendCancel(long callId);

  /** How to read the result, or item, of a method that has just arrived. */
  Decoder resultDecoder(RemoteMethod method);

  /** The id of the server's cache of replies to this client; empty if the wire does not tell it. */
  default OptionalLong cacheId() {
    return OptionalLong.empty();
  }

  /** Only calls that have a stream ask for this, and only a wire with streams accepts them. */
  default StreamFrames streams() {
    throw new UnsupportedOperationException();
  }

  /** What arrives. Frames for calls that are not awaited are ignored. */
  interface Events extends StreamFrames.Events {
    void onReady();

    @Nullable Receiver onResult(long callId);

    void onFailure(long callId, Failure failure);

    /** The server wants no new calls on this connection. */
    void onDrain();

    /** The server ends the connection. The failure is that of every call still unanswered. */
    void onGoodbye(Failure failure);
  }
}
