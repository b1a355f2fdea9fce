package dev.writ.internal.transport;

import io.netty.buffer.ByteBuf;
import java.io.IOException;

/** What a {@link Link} needs of the wire that is spoken on it. Owned by the link's event loop. */
public interface Session {
  /** Consumes bytes from the peer. An exception ends the connection. */
  void read(ByteBuf in) throws IOException;

  /** Whether the peer has begun something that it must finish. */
  boolean isMidMessage();

  /** Shows a sign of life and asks for one, as far as the wire can. */
  default void ping() {}

  /** Whether a live peer answers a ping, so that silence means it is gone. */
  default boolean hasPong() {
    return false;
  }

  /** Frees what is half received. */
  void release();
}
