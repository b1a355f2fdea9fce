package dev.writ.internal.security;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.wire.HandshakeException;
import dev.writ.internal.wire.SaslMessage.Offer;
import dev.writ.security.Caller.Proof;
import dev.writ.security.Token;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;

/** A client's token. */
public record TokenCredentials(Callable<Token> source) implements Credentials {
  @Override
  public Proof proof() {
    return Proof.TOKEN;
  }

  @Override
  public Started start(Offer offer, String host, Map<String, String> properties)
      throws IOException {
    Token token;
    try {
      token = requireNonNull(source.call(), "it gave null");
    } catch (Exception e) {
      throw new HandshakeException("the token's source failed: " + Mechanisms.reasonOf(e), e);
    }
    return new Started(
        Sasl.createSaslClient(
            new String[] {offer.mechanism()},
            null,
            offer.service(),
            offer.host(),
            properties,
            callbacks -> answer(callbacks, token)),
        new Subject());
  }

  private static void answer(Callback[] callbacks, Token token) {
    for (Callback callback : callbacks) {
      if (callback instanceof NameCallback name) {
        name.setName(Mechanisms.toText(token.identifier()));
      } else if (callback instanceof PasswordCallback password) {
        password.setPassword(Mechanisms.toText(token.password()).toCharArray());
      } else if (callback instanceof RealmCallback realm) {
        realm.setText(realm.getDefaultText());
      }
    }
  }
}
