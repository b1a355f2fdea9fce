package dev.writ.security;

import java.security.Principal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Who a client has proved to be. It is the principal that handlers see.
 *
 * @param name a certificate's subject such as {@code CN=alice,O=Acme}, a token's user, a full
 *     Kerberos name such as {@code alice@ACME.COM}, or the user whom an impersonator acts as
 * @param impersonator who really connected, if a rule let them act as this user
 */
public record Caller(String name, Proof proof, Optional<Caller> impersonator) implements Principal {
  /** What the client showed. */
  public enum Proof {
    CERTIFICATE,
    TOKEN,
    KERBEROS
  }

  /** For rules: matches every authenticated caller. */
  public static Predicate<Caller> anyone() {
    return caller -> true;
  }

  /** For rules: matches the callers with exactly these names. */
  public static Predicate<Caller> named(String... names) {
    Set<String> wanted = Set.copyOf(List.of(names));
    return caller -> wanted.contains(caller.name);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public String toString() {
    return impersonator.map(real -> name + " (impersonated by " + real + ")").orElse(name);
  }
}
