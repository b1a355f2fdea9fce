package dev.writ.internal.security;

import dev.writ.internal.security.PemCertificates.Purpose;
import dev.writ.internal.threads.Unloading;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * A TLS context that follows PEM files. Trust is followed apart from the key, so that a key which
 * is missing does not keep a withdrawn authority in use. Guarded by its own monitor.
 */
final class PemContext {

  private record Identity(PrivateKey key, List<X509Certificate> chain) {}

  private record Made(
      @Nullable Identity identity, @Nullable X509TrustManager trust, SslContext context) {}

  private final boolean forServer;
  private final @Nullable Reloading<Identity> identity;
  private final @Nullable Reloading<X509TrustManager> trust;
  private @Nullable Made made;

  /** Without authorities, a client trusts the JVM's, and a server asks for no certificate. */
  PemContext(
      boolean forServer, @Nullable Path certificate, @Nullable Path key, @Nullable Path authorities)
      throws IOException {
    this.forServer = forServer;
    try (Unloading.NettyScope unused = Unloading.enterNetty()) {
      identity = certificate == null || key == null ? null : follow(certificate, key);
      trust =
          authorities == null
              ? null
              : Authorities.follow(
                  authorities,
                  forServer ? Purpose.CLIENTS : Purpose.SERVERS,
                  Withdrawable.Grace.USUAL);
      get();
    }
  }

  private Reloading<Identity> follow(Path certificate, Path key) throws IOException {
    return new Reloading<>(
        List.of(certificate, key),
        texts -> {
          List<X509Certificate> chain = PemCertificates.chain(certificate, texts.get(0));
          Identity read = new Identity(PemKeys.read(key, texts.get(1), chain.get(0)), chain);
          try {
            made = build(read, made == null ? null : made.trust());
          } catch (SSLException | IllegalArgumentException e) {
            throw new IOException(
                "TLS cannot use %s and %s: %s".formatted(certificate, key, Mechanisms.reasonOf(e)),
                e);
          }
          return read;
        },
        /* withdrawable= */ null);
  }

  /** Reads the files, so it may block. */
  synchronized SslContext get() throws SSLException {
    Identity own = identity == null ? null : identity.get();
    X509TrustManager trusted = trust == null ? null : trust.get();
    if (made == null || !Objects.equals(made.identity(), own) || made.trust() != trusted) {
      made = build(own, trusted);
    }
    return made.context();
  }

  /** Whom the authority file has lately trusted, if there is one. This may block. */
  @Nullable X509TrustManager recentTrust() {
    return trust == null ? null : trust.recent();
  }

  private Made build(@Nullable Identity own, @Nullable X509TrustManager trusted)
      throws SSLException {
    SslContextBuilder builder;
    if (own != null && forServer) {
      builder =
          SslContextBuilder.forServer(own.key(), own.chain())
              .clientAuth(trusted == null ? ClientAuth.NONE : ClientAuth.REQUIRE);
    } else {
      builder = SslContextBuilder.forClient().endpointIdentificationAlgorithm(Tls.CHECK_HOST_NAME);
      if (own != null) {
        builder.keyManager(own.key(), own.chain());
      }
    }
    if (!Unloading.allowsBoringSsl()) {
      builder.sslProvider(SslProvider.JDK);
    }
    if (trusted != null) {
      builder.trustManager(trusted);
    }
    return new Made(own, trusted, builder.protocols("TLSv1.3", "TLSv1.2").build());
  }
}
