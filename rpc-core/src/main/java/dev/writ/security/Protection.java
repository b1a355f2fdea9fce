package dev.writ.security;

/**
 * What a token or Kerberos does for a connection without TLS once the caller has proved who it is.
 * These are the values of Hadoop's {@code hadoop.rpc.protection}.
 */
public enum Protection {
  /** Nothing: whoever is on the path can read calls, change them and add their own. */
  AUTHENTICATION,
  /** Calls can be read on the way, but not changed. */
  INTEGRITY,
  /** Calls can be neither read nor changed. */
  PRIVACY
}
