package dev.writ.server;

import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.security.Grants;
import dev.writ.internal.security.HandshakePool;
import dev.writ.internal.security.ReviewedConnection;
import dev.writ.rpc.Status;
import org.jspecify.annotations.Nullable;

/**
 * What one connection's client may call, as its handshake and later reviews decide. Owned by the
 * connection's event loop.
 */
final class CallerRights implements ReviewedConnection {
  private final ServerConnection connection;

  /** Set before the first call, on a server that authenticates. */
  @Nullable Grants grants;

  /** Whether the grants were ever replaced, so that a call begun before that may be denied. */
  boolean changed;

  /** Whether the credentials no longer hold, so that new calls are left unanswered. */
  boolean lapsed;

  private CallerRights(ServerConnection connection) {
    this.connection = connection;
  }

  /**
   * Starts the handshake. It is here so that a server without security loads none of its classes.
   */
  static void guard(ServerConnection connection, HandshakePool handshakes) {
    CallerRights rights = new CallerRights(connection);
    connection.rights = rights;
    handshakes.guard(connection, rights);
  }

  @Nullable Failure denial(RemoteMethod method) {
    return grants == null ? null : grants.denial(method.protocol(), method.method().getName());
  }

  @Override
  public void grant(Grants granted) {
    assert connection.isOwner();
    changed = grants != null;
    grants = granted;
    for (ServerCall call : connection.calls.all()) {
      Failure denial = denial(call.method());
      if (denial != null) {
        call.interruptWith(denial.status(), String.valueOf(denial.message()));
      }
    }
  }

  @Override
  public void askToReconnect() {
    assert connection.isOwner();
    if (connection.isOpen()
        && !connection.drain.hasBegun()
        && connection.session().isEstablished()) {
      connection.session().sendDrain();
    }
  }

  /** The goodbye says that the unanswered calls did not run, so the client sends them again. */
  @Override
  public void closeIfAllAnswered(String reason) {
    assert connection.isOwner();
    lapsed = true;
    if (connection.calls.isEmpty() && connection.outbox().isEmpty()) {
      connection.sayGoodbye(Status.UNAVAILABLE, reason);
    }
  }

  @Override
  public void failCallsAndClose(Status status, String reason) {
    connection.interruptCalls(status, reason);
    connection.sayGoodbye(Status.UNAVAILABLE, reason);
  }
}
