package dev.writ.internal.wire;

import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.transport.Payload;
import java.util.Map;
import java.util.OptionalLong;

/** What a wire needs to send a call. */
public interface OutgoingCall {
  /** The same for all attempts. */
  long id();

  RemoteMethod method();

  Payload arguments();

  /** The deadline on the clock of {@code Time}. */
  long expiry();

  Map<String, String> metadata();

  /**
   * For an at-most-once call that may have run: the {@code memoryToken} of that attempt's session.
   */
  OptionalLong resentUnder();
}
