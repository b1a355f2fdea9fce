package dev.writ.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.writ.internal.wire.HandshakeException;
import dev.writ.rpc.Status;
import dev.writ.security.TokenStore;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;

/**
 * Answers a server's mechanism for one connection. An unknown token gets a random password, so that
 * it fails just as a wrong one does. Owned by whichever thread runs the exchange's current step.
 */
final class TokenCheck implements CallbackHandler {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final TokenStore store;
  private Predicate<String> isShown = password -> false;
  private byte[] identifier = {};
  private TokenStore.@Nullable Entry entry;
  private byte[] password = {};

  TokenCheck(TokenStore store) {
    this.store = store;
  }

  /** Says how to tell the password that the client has used, since a token may have several. */
  void recognizeBy(Predicate<String> test) {
    isShown = test;
  }

  @Override
  public void handle(Callback[] callbacks) throws IOException {
    for (Callback callback : callbacks) {
      if (callback instanceof NameCallback name) {
        lookUp(name.getDefaultName());
      } else if (callback instanceof PasswordCallback expected) {
        expected.setPassword(choosePassword().toCharArray());
      } else if (callback instanceof AuthorizeCallback authorize && entry != null) {
        authorize.setAuthorized(
            authorize.getAuthenticationID().equals(authorize.getAuthorizationID()));
        authorize.setAuthorizedID(entry.user());
      }
    }
  }

  /** Checks the one message of PLAIN (RFC 4616), whose server the JDK lacks, and names the user. */
  String acceptPlain(byte[] message) throws IOException {
    List<String> fields = Splitter.on('\0').limit(3).splitToList(new String(message, UTF_8));
    if (fields.size() != 3 || !fields.get(0).isEmpty() || fields.get(1).isEmpty()) {
      throw new SaslException("malformed PLAIN message");
    }
    byte[] shown = fields.get(2).getBytes(UTF_8);
    recognizeBy(candidate -> MessageDigest.isEqual(shown, candidate.getBytes(UTF_8)));
    lookUp(fields.get(1));
    if (!isShown.test(choosePassword()) || entry == null) {
      throw new SaslException(entry == null ? "unknown token" : "wrong password");
    }
    return entry.user();
  }

  private void lookUp(String text) throws HandshakeException {
    try {
      identifier = Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException notAToken) {
      return;
    }
    entry = find(store, identifier).orElse(null);
  }

  /** The password that the client has shown, or else any of the token's. */
  private String choosePassword() {
    List<byte[]> passwords = entry != null ? entry.passwords() : List.of(randomPassword());
    password =
        passwords.stream()
            .filter(candidate -> isShown.test(Mechanisms.toText(candidate)))
            .findFirst()
            .orElse(passwords.get(0));
    return Mechanisms.toText(password);
  }

  /** After success: the token that was accepted. */
  Evidence evidence() {
    TokenStore source = store instanceof TokenFile file ? file::findLately : store;
    byte[] shownIdentifier = identifier;
    byte[] shownPassword = password;
    String user = requireNonNull(entry).user();
    return () -> {
      TokenStore.Entry now = find(source, shownIdentifier).orElse(null);
      if (now == null
          || !now.user().equals(user)
          || now.passwords().stream().noneMatch(one -> MessageDigest.isEqual(one, shownPassword))) {
        throw new HandshakeException("the token has expired or been withdrawn");
      }
    };
  }

  private static Optional<TokenStore.Entry> find(TokenStore store, byte[] identifier)
      throws HandshakeException {
    try {
      return store.find(identifier.clone());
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
