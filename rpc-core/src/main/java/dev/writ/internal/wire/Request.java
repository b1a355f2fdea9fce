package dev.writ.internal.wire;

import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.MessageOutput;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.ServedMethod;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A call as it came off a wire, which knows how to read and answer it. Reading and writing run
 * users' code and may happen on any thread; sending belongs to the connection's event loop.
 */
public interface Request {
  long id();

  /** The method by which the call is admitted, queued and remembered. */
  ServedMethod method();

  /** The method to run, once the arguments are read. They may have chosen another overload. */
  default ServedMethod handler() {
    return method();
  }

  /** The deadline on the connection's clock. */
  long expiry();

  Map<String, String> metadata();

  @Nullable String claimedUser();

  /** With {@link #id}, names this call across connections; null if the client gave none. */
  @Nullable UUID clientId();

  /** For an at-most-once call that may have run: the cache id under which it was first sent. */
  OptionalLong resentUnder();

  /** Reads all arguments but a stream, and releases nothing. */
  @Nullable Object[] readArguments(Payload message) throws IOException;

  /** Takes the arguments out of the decoding budget. Any thread may, any number of times. */
  void releaseMemory();

  /** Encodes the result, or one item of it. */
  Payload writeResult(@Nullable Object result, MessageOutput.@Nullable Meter meter)
      throws IOException;

  /** What the caller learns of a handler's exception. */
  default Failure failureOf(Throwable thrownByHandler) {
    return handler().remote().exceptions().failureOf(thrownByHandler);
  }

  /** Sends the result and releases it. */
  void sendResult(Payload result);

  void sendFailure(Failure failure);

  /** Only calls that have a stream ask for this, and only a wire with streams accepts them. */
  default StreamFrames openStreams() {
    throw new UnsupportedOperationException();
  }

  /** Reads an item of the stream parameter, and releases nothing. */
  default @Nullable Object readItem(Payload item, @Nullable HeldMemory holder) throws IOException {
    throw new UnsupportedOperationException();
  }
}
