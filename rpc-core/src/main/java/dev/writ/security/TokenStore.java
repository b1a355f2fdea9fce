package dev.writ.security;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.util.Optional;

/** Tells a server whose token an identifier is, and its password. Must be thread-safe. */
@FunctionalInterface
public interface TokenStore {
  /**
   * Looks a token up, once for each connection. This may block.
   *
   * @param identifier bytes from a peer that has proved nothing yet
   * @return empty if the token is unknown, expired or revoked
   * @throws IOException if the store cannot tell now; the client sees {@code UNAVAILABLE}
   */
  Optional<Entry> find(byte[] identifier) throws IOException;

  /** What a store knows of one token. Immutable. */
  final class Entry {
    private final String user;
    private final byte[] password;

    /** Whoever shows this password is {@code user}. */
    public Entry(String user, byte[] password) {
      checkArgument(
          !user.isEmpty() && password.length > 0, "A token needs both a user and a password");
      this.user = user;
      this.password = password.clone();
    }

    /** The name that rules and handlers see. */
    public String user() {
      return user;
    }

    /** A copy of the password. */
    public byte[] password() {
      return password.clone();
    }
  }
}
