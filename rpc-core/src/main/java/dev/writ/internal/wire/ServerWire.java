package dev.writ.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.writ.internal.transport.Link;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A wire as a server uses it. Thread-safe.
 *
 * @param dialect how it encodes the security handshake
 */
public record ServerWire(
    Dialect dialect, BiFunction<Link, ServerSession.Events, ServerSession> sessions) {
  /** How many of a client's first bytes, its magic, choose the wire. */
  public static final int MAGIC_BYTES = 4;

  /** The wire whose clients begin with these bytes, taken as Latin-1 text, if there is one. */
  public static @Nullable ServerWire choose(List<ServerWire> wires, String magic) {
    for (ServerWire wire : wires) {
      if (new String(wire.dialect().clientPreamble(/* withSasl= */ false), ISO_8859_1)
          .startsWith(magic)) {
        return wire;
      }
    }
    return null;
  }

  /** Starts speaking on a link. The session reads what follows the magic. */
  public ServerSession accept(Link link, ServerSession.Events events) {
    return sessions.apply(link, events);
  }
}
