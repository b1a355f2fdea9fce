package dev.writ.cli;

import static com.google.common.base.Preconditions.checkArgument;

import dev.writ.names.protocol.NameService;
import dev.writ.nameserver.raft.Membership;
import dev.writ.rpc.Catalog;
import dev.writ.rpc.Health;
import dev.writ.security.Caller;
import dev.writ.security.ServerSecurity;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what the daemon demands of its clients. Secrets come from files. */
final class ServerSecurityOptions {
  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Demand TLS of clients, with this PEM certificate.")
  @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key.")
  @Nullable Path key;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description = "Demand a certificate signed by this authority.")
  @Nullable Path authority;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Demand one of its user:secret lines, over TLS.")
  @Nullable Path tokenFile;

  @Option(
      names = "--kerberos",
      paramLabel = "PRINCIPAL",
      description = "Demand a ticket for this principal.")
  @Nullable String kerberos;

  @Option(names = "--keytab", paramLabel = "FILE", description = "Its keys.")
  @Nullable Path keytab;

  @Option(
      names = "--writer",
      paramLabel = "CALLER",
      description = "Let this caller write, and the rest only read. May be repeated.")
  String[] writers = {};

  /** Whether a client must prove who it is. */
  boolean authenticates() {
    return authority != null || tokenFile != null || kerberos != null;
  }

  /**
   * The options that make clients authenticate, for an error message. A member can use its peer
   * certificate, and so needs no other.
   */
  String waysToAuthenticate(boolean member) {
    return (member || certificate != null ? "" : "--tls-cert FILE --tls-key FILE with either ")
        + "--token-file FILE or --tls-ca FILE"
        + (member ? " (another authority than --peer-ca)" : "")
        + ", or else --kerberos PRINCIPAL --keytab FILE";
  }

  /**
   * Refuses options that let the members' certificate authority vouch for clients too, because
   * anyone with such a certificate could act as a member and rewrite the log. A member may still
   * show its own certificate to clients.
   */
  void keepApartFrom(Membership.Tls members) throws IOException {
    if (certificate == null && key == null && (authority != null || tokenFile != null)) {
      certificate = members.certificate();
      key = members.key();
    }
    if (authority == null) {
      return;
    }
    for (Certificate ofMembers : certificatesIn(members.authority())) {
      for (Certificate ofClients : certificatesIn(authority)) {
        checkArgument(
            !vouchesFor(ofMembers, ofClients) && !vouchesFor(ofClients, ofMembers),
            "--tls-ca and --peer-ca share an authority, so a client could act as a member; give clients an authority of their own, --token-file or --kerberos");
      }
    }
  }

  private static Collection<? extends Certificate> certificatesIn(Path pem) throws IOException {
    try (InputStream in = Files.newInputStream(pem)) {
      return CertificateFactory.getInstance("X.509").generateCertificates(in);
    } catch (CertificateException e) {
      throw new IOException(pem + " holds no PEM certificate: " + e.getMessage(), e);
    }
  }

  private static boolean vouchesFor(Certificate issuer, Certificate other) {
    try {
      other.verify(issuer.getPublicKey());
      return true;
    } catch (GeneralSecurityException signedByAnother) {
      return other.getPublicKey().equals(issuer.getPublicKey());
    }
  }

  /** Null if nothing is demanded. */
  @Nullable ServerSecurity build() throws IOException {
    checkArgument((certificate == null) == (key == null), "--tls-cert and --tls-key go together");
    checkArgument((kerberos == null) == (keytab == null), "--kerberos and --keytab go together");
    checkArgument(
        certificate != null || (authority == null && tokenFile == null),
        "--tls-ca and --token-file need --tls-cert");
    checkArgument(
        authenticates() || writers.length == 0,
        "--writer needs --tls-ca, --token-file or --kerberos");
    if (certificate == null && kerberos == null) {
      return null;
    }
    ServerSecurity.Builder security = ServerSecurity.builder();
    if (certificate != null && key != null) {
      security =
          authority == null
              ? security.tls(certificate, key)
              : security.mutualTls(certificate, key, authority);
    }
    if (tokenFile != null) {
      security.tokenFile(tokenFile);
    }
    if (kerberos != null && keytab != null) {
      security.kerberos(kerberos, keytab);
    }
    if (writers.length > 0) {
      security
          .permitEverything(Caller.named(writers))
          .permit(Caller.anyone(), NameService.class, "lookup", "list", "watch", "status")
          .permit(Caller.anyone(), Health.class)
          .permit(Caller.anyone(), Catalog.class);
    }
    return security.build();
  }
}
