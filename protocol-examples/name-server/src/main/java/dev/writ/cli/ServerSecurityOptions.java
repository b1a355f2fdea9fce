package dev.writ.cli;

import dev.writ.names.protocol.NameService;
import dev.writ.nameserver.raft.Membership;
import dev.writ.rpc.Catalog;
import dev.writ.rpc.Health;
import dev.writ.security.Caller;
import dev.writ.security.ServerSecurity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

  /** Demands of clients what members demand of each other, unless another TLS was asked for. */
  void fallBackOn(Membership.Tls members) {
    if (certificate == null && key == null) {
      certificate = members.certificate();
      key = members.key();
      authority = members.authority();
    }
  }

  /** Whoever the members' authority signs can write through the Raft port, writer or not. */
  void checkWritersBeside(Membership.Tls members) throws IOException {
    require(
        writers.length == 0
            || authority == null
            || Files.mismatch(authority, members.authority()) >= 0,
        "--writer would restrict no one, since every client could act as a member; give --tls-cert with a --tls-ca other than --peer-ca, or with --token-file");
  }

  /** Null if nothing is demanded. */
  @Nullable ServerSecurity build() throws IOException {
    require((certificate == null) == (key == null), "--tls-cert and --tls-key go together");
    require((kerberos == null) == (keytab == null), "--kerberos and --keytab go together");
    require(
        certificate != null || (authority == null && tokenFile == null),
        "--tls-ca and --token-file need --tls-cert");
    require(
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

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
