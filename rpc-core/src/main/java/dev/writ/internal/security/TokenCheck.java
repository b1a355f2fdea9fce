package dev.writ.internal.security;

import dev.writ.internal.wire.HandshakeException;
import dev.writ.rpc.Status;
import dev.writ.security.TokenStore;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.AuthorizeCallback;
import org.jspecify.annotations.Nullable;

/**
 * Answers a server's mechanism for one connection. An unknown token gets a random password, so that
 * it fails just as a wrong one does. Owned by whichever thread runs the exchange's current step.
 */
final class TokenCheck implements CallbackHandler {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final TokenStore store;
  private String identifier = "";
  private TokenStore.@Nullable Entry entry;

  TokenCheck(TokenStore store) {
    this.store = store;
  }

  @Override
  public void handle(Callback[] callbacks) throws IOException {
    for (Callback callback : callbacks) {
      if (callback instanceof NameCallback name) {
        identifier = name.getDefaultName();
      } else if (callback instanceof PasswordCallback password) {
        entry = find().orElse(null);
        password.setPassword(
            Mechanisms.toText(entry != null ? entry.password() : randomPassword()).toCharArray());
      } else if (callback instanceof AuthorizeCallback authorize && entry != null) {
        authorize.setAuthorized(
            authorize.getAuthenticationID().equals(authorize.getAuthorizationID()));
        authorize.setAuthorizedID(entry.user());
      }
    }
  }

  private Optional<TokenStore.Entry> find() throws HandshakeException {
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(identifier);
    } catch (IllegalArgumentException notAToken) {
      return Optional.empty();
    }
    try {
      return store.find(bytes);
    } catch (IOException | RuntimeException e) {
      throw new HandshakeException(Status.UNAVAILABLE, "the server cannot look tokens up now", e);
    }
  }

  private static byte[] randomPassword() {
    byte[] password = new byte[32];
    RANDOM.nextBytes(password);
    return password;
  }
}
