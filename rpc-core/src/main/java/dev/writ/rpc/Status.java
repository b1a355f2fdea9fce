package dev.writ.rpc;

/** Why a call failed. {@link Outcome} tells whether it ran. */
public enum Status {
  /** The handler threw something that the method does not declare. */
  APPLICATION_ERROR,
  /** The deadline passed. */
  DEADLINE_EXCEEDED,
  /** The caller was interrupted, or cancelled the call, or closed its client. */
  CANCELLED,
  /** No server could be reached, the connection was lost, or the server is shutting down. */
  UNAVAILABLE,
  /** The client or the server is at its limit of calls or bytes. */
  OVERLOADED,
  /** A message is larger than the client or the server accepts. */
  TOO_LARGE,
  /** The server has no such protocol, version or method. */
  UNIMPLEMENTED,
  /** A value could not be written or read, or the peer broke the rules of the wire. */
  BAD_MESSAGE,
  /** The caller did not prove who it is. */
  UNAUTHENTICATED,
  /** The caller may not do this. */
  PERMISSION_DENIED
}
