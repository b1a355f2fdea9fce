package dev.writ.internal.wire;

import dev.writ.internal.transport.Link;

/** A wire as a server uses it. Thread-safe. */
public interface ServerWire {
  /** The four bytes with which this wire's clients begin. */
  int magic();

  /** Starts speaking on a link. The session reads what follows the magic. */
  ServerSession accept(Link link, ServerSession.Events events);
}
