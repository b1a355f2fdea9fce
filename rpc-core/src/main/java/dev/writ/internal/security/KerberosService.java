package dev.writ.internal.security;

import static com.google.common.base.Preconditions.checkArgument;

import dev.writ.internal.wire.SaslMessage.Offer;
import dev.writ.security.Caller.Proof;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslServer;

/**
 * A server's Kerberos identity. It needs only keys, never a ticket or the KDC, so nothing expires;
 * the JDK reads a keytab again when it changes.
 */
public record KerberosService(Subject subject, Offer offer) {
  private static final Pattern NAME = Pattern.compile("([^/@]+)/([^/@]+)@.+");

  public static KerberosService of(String principal, Path keytab) throws IOException {
    KerberosPrincipal name = new KerberosPrincipal(principal);
    return of(
        new Subject(false, Set.of(name), Set.of(), Set.of(KerberosLogin.keysOf(name, keytab))));
  }

  public static KerberosService of(Subject subject) {
    Set<KerberosPrincipal> names = subject.getPrincipals(KerberosPrincipal.class);
    checkArgument(names.size() == 1, "The subject needs one Kerberos principal, but has %s", names);
    String name = names.iterator().next().getName();
    Matcher parts = NAME.matcher(name);
    checkArgument(
        parts.matches(), "A server's principal has the form service/host@REALM, unlike %s", name);
    return new KerberosService(
        subject,
        new Offer(
            Proof.KERBEROS.name(), Mechanisms.KERBEROS, parts.group(1), parts.group(2), null));
  }

  /** Must run as the subject. */
  SaslServer start(Map<String, String> properties) throws IOException {
    return Sasl.createSaslServer(
        offer.mechanism(), offer.service(), offer.host(), properties, KerberosService::authorize);
  }

  /** Acting as another user is asked for in the greeting, never here. */
  private static void authorize(Callback[] callbacks) {
    for (Callback callback : callbacks) {
      if (callback instanceof AuthorizeCallback authorize) {
        authorize.setAuthorized(
            authorize.getAuthenticationID().equals(authorize.getAuthorizationID()));
      }
    }
  }

  /** A subject's own text would show its keys. */
  @Override
  public String toString() {
    return offer.service() + "/" + offer.host();
  }
}
