package dev.writ.server;

import dev.writ.internal.message.Budget;
import dev.writ.internal.message.Failure;
import dev.writ.rpc.Status;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the server takes a connection's call, and counts it against the budgets of calls
 * and bytes. Owned by the connection's event loop.
 */
final class CallAdmission {
  private final ServerConnection connection;
  private final Budget.Share callShare;
  private int unfinished;

  CallAdmission(ServerConnection connection, Budget calls) {
    this.connection = connection;
    this.callShare = calls.newShare();
  }

  /** Counts a call in, or returns why not. The call gives its bytes back itself. */
  @Nullable Failure admit(ServerCall call, long id, int bytes) throws ProtocolException {
    assert connection.isOwner();
    if (connection.calls.get(id) != null) {
      throw new ProtocolException("call id " + id + " is already in use");
    }
    Failure refusal = refusal(call, bytes);
    if (refusal != null) {
      return refusal;
    }
    try {
      connection.calls.put(id, call);
    } catch (Throwable e) {
      connection.calls.remove(id);
      throw e;
    }
    connection.memory().take(bytes);
    callShare.take(1);
    unfinished++;
    return null;
  }

  private @Nullable Failure refusal(ServerCall call, int bytes) {
    Budget.Share memory = connection.memory();
    CallerRights rights = connection.rights;
    // The rights may have changed while the arguments were arriving.
    Failure denial = rights != null && rights.changed ? rights.denial(call.method()) : null;
    if (denial != null) {
      return denial;
    } else if (connection.drain.hasBegun()) {
      return Failure.refused(Status.UNAVAILABLE, "the server is shutting down");
    } else if (!callShare.fits(1)) {
      return Failure.refused(
          Status.OVERLOADED, "the server has too many calls (maxCalls: " + callShare + ")");
    } else if (!memory.fits(bytes)) {
      return Failure.refused(Status.OVERLOADED, "the server has " + memory.noRoomFor(bytes));
    }
    return connection.runtime.abandoned.refusal(call.method(), bytes);
  }

  void finished() {
    assert connection.isOwner();
    callShare.giveBack(1);
    unfinished--;
    if (connection.drain.hasBegun() || !connection.isOpen()) {
      connection.drain.advance();
    }
  }

  /** A call that was answered or cancelled is unfinished until its handler returns. */
  boolean hasUnfinished() {
    return unfinished > 0;
  }
}
