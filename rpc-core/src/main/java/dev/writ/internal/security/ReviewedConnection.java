package dev.writ.internal.security;

import dev.writ.rpc.Status;

/** What a server does to the connection of an authenticated client. Called on its event loop. */
public interface ReviewedConnection {
  /** Sets what the client may call, and ends the calls under way that it no longer may. */
  void grant(Grants grants);

  /** Asks the client to make its next calls on a new connection. This one serves as before. */
  void askToReconnect();

  /** Starts no more calls, and closes if none is under way. */
  void closeIfAllAnswered(String reason);

  /** Ends the calls under way with this status, and closes. */
  void failCallsAndClose(Status status, String reason);
}
