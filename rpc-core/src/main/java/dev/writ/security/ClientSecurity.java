package dev.writ.security;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.writ.internal.security.ClientPolicy;
import dev.writ.internal.security.Credentials;
import dev.writ.internal.security.KerberosCredentials;
import dev.writ.internal.security.KerberosLogin;
import dev.writ.internal.security.Tls;
import dev.writ.internal.security.TokenCredentials;
import dev.writ.internal.security.TokenFile;
import dev.writ.internal.threads.NettyVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/**
 * How a client checks servers and proves who it is. It holds for all of the client's connections: a
 * server that offers less is not called. Made only by {@link #builder}; it is immutable, and
 * clients may share one.
 *
 * <pre>{@code
 * ClientSecurity.builder().tls(authority).tokenFile(token).build()
 * }</pre>
 */
public sealed interface ClientSecurity permits ClientPolicy {
  /** Starts describing how a client connects. */
  static Builder builder() {
    return new Builder();
  }

  /**
   * Files are read when they are named, so that a mistake shows at once, and again for each new
   * connection, so that a change needs no restart. Not thread-safe.
   */
  final class Builder {
    private @Nullable Tls tls;
    private @Nullable String serverName;
    private @Nullable Credentials credentials;
    private Set<Protection> protection = Set.of(Protection.PRIVACY);
    private @Nullable String actAs;

    private Builder() {
      NettyVersion.check();
    }

    /** Uses TLS, and trusts the certificate authorities that the JVM trusts. */
    public Builder tls() throws IOException {
      return tls(Tls.forClient((Path) null));
    }

    /** Uses TLS, and trusts only the certificates in this PEM file. */
    public Builder tls(Path authorities) throws IOException {
      return tls(Tls.forClient(requireNonNull(authorities, "authorities")));
    }

    /** Uses TLS, with this context's trust and its client certificate, if it has one. */
    public Builder tls(SSLContext context) {
      return tls(Tls.forClient(context));
    }

    /** Like {@link #tls(Path)}, and shows the server a certificate chain from PEM files. */
    public Builder mutualTls(Path certificate, Path key, Path authorities) throws IOException {
      return tls(Tls.forClient(certificate, key, authorities));
    }

    private Builder tls(Tls chosen) {
      checkState(tls == null, "TLS is already set up. Call either tls or mutualTls, once.");
      tls = chosen;
      return this;
    }

    /**
     * The host name that servers must prove to have, in place of the one in their address. A Unix
     * domain socket's is {@code localhost}.
     */
    public Builder serverName(String host) {
      checkArgument(!host.isBlank(), "serverName must not be blank");
      serverName = host;
      return this;
    }

    /** Shows a token. On the native wire this needs TLS. */
    public Builder token(Token token) {
      requireNonNull(token, "token");
      return token(() -> token);
    }

    /** Shows the token that the source gives for each new connection. The source may block. */
    public Builder token(Callable<Token> source) {
      return credentials(new TokenCredentials(requireNonNull(source, "source")));
    }

    /** Shows the token in a file of one {@code user:secret} line. */
    public Builder tokenFile(Path file) throws IOException {
      return token(TokenFile.source(file));
    }

    /**
     * Uses the Kerberos ticket that {@code kinit} left in the user's cache.
     *
     * @param server the servers' principal, such as {@code names/_HOST@ACME.COM}, where {@code
     *     _HOST} stands for each one's host name; the realm, or both, may be left out
     */
    public Builder kerberos(String server) {
      return credentials(new KerberosCredentials(server, KerberosLogin.fromTicketCache()));
    }

    /** Like {@link #kerberos(String)}, but logs in from a keytab, and again when that is due. */
    public Builder kerberos(String server, String principal, Path keytab) throws IOException {
      return credentials(
          new KerberosCredentials(server, KerberosLogin.fromKeytab(principal, keytab)));
    }

    /**
     * Like {@link #kerberos(String)}, with a subject's ticket, which is renewed while it can be.
     */
    public Builder kerberos(String server, Subject subject) {
      return credentials(new KerberosCredentials(server, KerberosLogin.of(subject)));
    }

    private Builder credentials(Credentials chosen) {
      checkState(credentials == null, "A client shows one token or one Kerberos ticket");
      credentials = chosen;
      return this;
    }

    /**
     * The levels that a connection without TLS may agree on, of which the strongest that the server
     * offers is used; only privacy by default.
     */
    public Builder protection(Protection level, Protection... others) {
      protection = EnumSet.of(level, others);
      return this;
    }

    /** Calls as another user. A server refuses the connection unless a rule permits that. */
    public Builder actAs(String user) {
      checkArgument(!user.isBlank(), "The user to act as must not be blank");
      actAs = user;
      return this;
    }

    /**
     * Ends the description.
     *
     * @throws IllegalStateException if there is neither TLS nor a token nor Kerberos
     */
    public ClientSecurity build() {
      checkState(
          tls != null || credentials != null,
          "Nothing is set up. Add tls, mutualTls, token or kerberos.");
      return new ClientPolicy(tls, serverName, credentials, protection, actAs);
    }
  }
}
