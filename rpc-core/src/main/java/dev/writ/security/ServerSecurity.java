package dev.writ.security;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.writ.internal.security.KerberosService;
import dev.writ.internal.security.Rule;
import dev.writ.internal.security.ServerPolicy;
import dev.writ.internal.security.Tls;
import dev.writ.internal.security.TokenFile;
import dev.writ.internal.threads.NettyVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/**
 * What a server demands of every connection, on both wires. Made only by {@link #builder}; it is
 * immutable, and servers may share one.
 *
 * <pre>{@code
 * ServerSecurity.builder().tls(certificate, key).tokenFile(tokens).build()
 * }</pre>
 */
public sealed interface ServerSecurity permits ServerPolicy {
  /** Starts describing what a server demands. */
  static Builder builder() {
    return new Builder();
  }

  /**
   * Files are read when they are named, so that a mistake shows at once, and again as connections
   * are made and reviewed, so that a change needs no restart. Not thread-safe.
   */
  final class Builder {
    private final List<Rule> rules = new ArrayList<>();
    private @Nullable Tls tls;
    private boolean clientCertificates;
    private @Nullable TokenStore tokens;
    private @Nullable KerberosService kerberos;
    private Set<Protection> protection = Set.of(Protection.PRIVACY);
    private @Nullable BiPredicate<Caller, String> impersonation;

    private Builder() {
      NettyVersion.check();
    }

    /**
     * Demands TLS, with a certificate chain and its key from PEM files. It identifies no client.
     */
    public Builder tls(Path certificate, Path key) throws IOException {
      return tls(Tls.forServer(certificate, key, null), false);
    }

    /** Demands TLS, with this context's certificate. It identifies no client. */
    public Builder tls(SSLContext context) {
      return tls(Tls.forServer(context, /* mutual= */ false), false);
    }

    /**
     * Demands TLS, and a client certificate issued by one of those in {@code clientAuthorities}.
     */
    public Builder mutualTls(Path certificate, Path key, Path clientAuthorities)
        throws IOException {
      return tls(Tls.forServer(certificate, key, requireNonNull(clientAuthorities)), true);
    }

    /** Demands TLS, and a client certificate that this context trusts. */
    public Builder mutualTls(SSLContext context) {
      return tls(Tls.forServer(context, /* mutual= */ true), true);
    }

    private Builder tls(Tls chosen, boolean mutual) {
      checkState(tls == null, "TLS is already set up. Call either tls or mutualTls, once.");
      tls = chosen;
      clientCertificates = mutual;
      return this;
    }

    /** Demands a token that this store knows, or Kerberos if that is set up too. */
    public Builder tokens(TokenStore store) {
      checkState(tokens == null, "Tokens are already set up");
      tokens = requireNonNull(store, "store");
      return this;
    }

    /** Like {@link #tokens}, from a file of {@code user:secret} lines. */
    public Builder tokenFile(Path file) throws IOException {
      return tokens(TokenFile.store(file));
    }

    /**
     * Demands a Kerberos ticket, or a token if those are set up too.
     *
     * @param principal the server's own, such as {@code names/host.acme.com@ACME.COM}
     */
    public Builder kerberos(String principal, Path keytab) throws IOException {
      return kerberos(KerberosService.of(principal, keytab));
    }

    /** Like {@link #kerberos(String, Path)}, with the principal and keys of a logged-in subject. */
    public Builder kerberos(Subject subject) {
      return kerberos(KerberosService.of(subject));
    }

    private Builder kerberos(KerberosService service) {
      checkState(kerberos == null, "Kerberos is already set up");
      kerberos = service;
      return this;
    }

    /** The levels that a connection without TLS may agree on; only privacy by default. */
    public Builder protection(Protection level, Protection... others) {
      protection = EnumSet.of(level, others);
      return this;
    }

    /**
     * Lets these callers call the named methods of a served protocol, or all of its methods if none
     * is named. With no rule every authenticated caller may call everything; once there is one,
     * whatever no rule permits is denied. A rule is asked for each new connection, and every 10 s
     * while that lasts. It may block.
     */
    public Builder permit(Predicate<Caller> callers, Class<?> protocol, String... methods) {
      rules.add(
          new Rule(
              requireNonNull(callers, "callers"),
              requireNonNull(protocol, "protocol"),
              Set.copyOf(List.of(methods))));
      return this;
    }

    /** Like {@link #permit}, for all protocols. */
    public Builder permitEverything(Predicate<Caller> callers) {
      rules.add(new Rule(requireNonNull(callers, "callers"), null, Set.of()));
      return this;
    }

    /**
     * Lets a caller act as another user, whose rights it then has in place of its own. The rule is
     * given the real caller and that user's name, and may block.
     */
    public Builder permitImpersonation(BiPredicate<Caller, String> rule) {
      requireNonNull(rule, "rule");
      impersonation = impersonation == null ? rule : impersonation.or(rule);
      return this;
    }

    /**
     * Ends the description.
     *
     * @throws IllegalStateException if nothing is demanded, or rules have no callers to judge
     */
    public ServerSecurity build() {
      ServerPolicy policy =
          new ServerPolicy(
              tls,
              clientCertificates,
              tokens,
              kerberos,
              protection,
              List.copyOf(rules),
              impersonation,
              ServerPolicy.REVIEW_PERIOD);
      checkState(
          policy.authenticates() || (rules.isEmpty() && impersonation == null),
          "Rules need to know who calls. Add mutualTls, tokens or kerberos.");
      checkState(
          policy.authenticates() || tls != null,
          "Nothing is demanded. Add tls, mutualTls, tokens or kerberos.");
      return policy;
    }
  }
}
