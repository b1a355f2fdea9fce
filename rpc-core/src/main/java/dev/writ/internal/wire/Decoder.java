package dev.writ.internal.wire;

import dev.writ.internal.transport.Payload;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a result or a stream item. It runs users' code, on any thread, and releases nothing. */
public interface Decoder {
  @Nullable Object read(Payload message) throws IOException;
}
