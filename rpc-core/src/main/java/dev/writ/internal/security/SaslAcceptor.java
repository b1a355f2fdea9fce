package dev.writ.internal.security;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.writ.internal.wire.HandshakeException;
import dev.writ.internal.wire.SaslMessage;
import dev.writ.internal.wire.SaslMessage.Offer;
import dev.writ.internal.wire.SaslMessage.Step;
import dev.writ.security.Caller;
import dev.writ.security.Caller.Proof;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.Subject;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of one SASL exchange, on either wire. Steps may block; each runs on some thread
 * after the last has ended, and that thread owns the state.
 */
final class SaslAcceptor {
  private final ServerPolicy policy;
  private final String tokenMechanism;
  private final boolean insideTls;
  private final Map<String, String> properties;
  private boolean offered;

  /** Made along with its offer, which holds its first challenge. PLAIN needs none. */
  private @Nullable SaslServer forTokens;

  private @Nullable TokenCheck tokens;
  private @Nullable SaslServer chosen;
  private @Nullable String user;
  private Proof proof = Proof.TOKEN;
  private Subject subject = new Subject();

  SaslAcceptor(ServerPolicy policy, String tokenMechanism, boolean insideTls) {
    this.policy = policy;
    this.tokenMechanism = tokenMechanism;
    this.insideTls = insideTls;
    this.properties = Mechanisms.properties(policy.protection(), insideTls);
  }

  /** What to tell a client that has not authenticated. */
  String demand() {
    List<String> ways = new ArrayList<>();
    if (policy.tokens() != null) {
      ways.add(
          canTakeTokens() ? "a token" : "a token on Hadoop's wire (it has no TLS for this one)");
    }
    if (policy.kerberos() != null) {
      ways.add("Kerberos");
    }
    return "the server requires authentication by " + String.join(" or ", ways);
  }

  private boolean canTakeTokens() {
    return policy.tokens() != null && (insideTls || !tokenMechanism.equals(Mechanisms.PLAIN));
  }

  SaslMessage answer(SaslMessage message) throws IOException {
    if (!policy.needsSasl()) {
      return message.answerWithoutAuthentication();
    } else if (!offered && message.isOpening()) {
      offered = true;
      return new SaslMessage(Step.NEGOTIATE, null, offers());
    } else if (offered && chosen == null && message.step() == Step.INITIATE) {
      return initiate(message);
    } else if (chosen != null && message.step() == Step.RESPONSE) {
      return evaluate(message);
    }
    throw new HandshakeException("the SASL step " + message.step() + " is out of turn");
  }

  private List<Offer> offers() throws IOException {
    List<Offer> offers = new ArrayList<>();
    if (canTakeTokens()) {
      Offer offer = new Offer(Proof.TOKEN.name(), tokenMechanism, "", Mechanisms.TOKEN_HOST, null);
      TokenCheck check = new TokenCheck(requireNonNull(policy.tokens()));
      tokens = check;
      if (!tokenMechanism.equals(Mechanisms.PLAIN)) {
        forTokens =
            Sasl.createSaslServer(tokenMechanism, offer.service(), offer.host(), properties, check);
        offer = offer.withChallenge(forTokens.evaluateResponse(new byte[0]));
      }
      offers.add(offer);
    }
    if (policy.kerberos() != null) {
      offers.add(policy.kerberos().offer());
    }
    if (offers.isEmpty()) {
      throw new HandshakeException(demand());
    }
    return offers;
  }

  private SaslMessage initiate(SaslMessage message) throws IOException {
    String mechanism = message.offers().size() == 1 ? message.offers().get(0).mechanism() : "";
    KerberosService kerberos = policy.kerberos();
    if (tokens != null && mechanism.equals(tokenMechanism)) {
      chosen = forTokens;
    } else if (kerberos != null && mechanism.equals(Mechanisms.KERBEROS)) {
      proof = Proof.KERBEROS;
      subject = kerberos.subject();
      chosen = Mechanisms.runAs(subject, () -> kerberos.start(properties));
    } else {
      throw new HandshakeException(demand());
    }
    return evaluate(message);
  }

  private SaslMessage evaluate(SaslMessage message) throws IOException {
    SaslServer mechanism = chosen;
    if (proof == Proof.TOKEN && mechanism != null) {
      requireNonNull(tokens).recognizeBy(new DigestResponse(message.tokenOrEmpty())::wasMadeWith);
    }
    byte[] answer;
    try {
      if (mechanism == null) {
        user = requireNonNull(tokens).acceptPlain(message.tokenOrEmpty());
        return new SaslMessage(Step.SUCCESS, null);
      }
      answer = Mechanisms.runAs(subject, () -> mechanism.evaluateResponse(message.tokenOrEmpty()));
    } catch (SaslException | RuntimeException e) {
      if (e.getCause() != null) {
        Throwables.throwIfInstanceOf(e.getCause(), HandshakeException.class);
      }
      throw new HandshakeException(
          proof == Proof.TOKEN
              ? "the token is unknown, expired or wrong"
              : "the Kerberos ticket was not accepted",
          e);
    }
    if (mechanism.isComplete()) {
      Mechanisms.checkLevel(mechanism.getNegotiatedProperty(Sasl.QOP), properties);
      user = mechanism.getAuthorizationID();
      return new SaslMessage(Step.SUCCESS, answer);
    }
    return new SaslMessage(Step.CHALLENGE, answer == null ? new byte[0] : answer);
  }

  /** After SUCCESS: who the client is, unless nothing was demanded. */
  @Nullable Caller caller() {
    return user == null ? null : new Caller(user, proof, Optional.empty());
  }

  /** After SUCCESS: the token, if it was one. The JDK does not tell a server when a ticket ends. */
  Evidence evidence() {
    return tokens != null && proof == Proof.TOKEN ? tokens.evidence() : Evidence.NONE;
  }

  /** After SUCCESS: the protection to apply, if any. */
  @Nullable Layer layer() {
    return chosen == null || Mechanisms.NO_LAYER.equals(chosen.getNegotiatedProperty(Sasl.QOP))
        ? null
        : new Layer(chosen::wrap, chosen::unwrap);
  }
}
