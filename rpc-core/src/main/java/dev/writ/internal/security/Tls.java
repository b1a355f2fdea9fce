package dev.writ.internal.security;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.security.Reloading.Contents;
import dev.writ.internal.wire.HandshakeException;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * One side's TLS settings. With PEM files Netty picks the provider: BoringSSL if it is on the class
 * path, else the JDK's. Thread-safe.
 */
public final class Tls {
  private static final String CHECK_HOST_NAME = "HTTPS";

  private interface Engines {
    SSLEngine create(@Nullable String host, int port);
  }

  private final Engines engines;

  private Tls(Engines engines) {
    this.engines = engines;
  }

  public static Tls forServer(Path certificate, Path key, @Nullable Path clientAuthorities)
      throws IOException {
    return fromFiles(
        contents -> {
          List<X509Certificate> chain = certificates(certificate, contents);
          SslContextBuilder builder =
              SslContextBuilder.forServer(Pem.key(key, contents.of(key), chain.get(0)), chain);
          if (clientAuthorities != null) {
            builder
                .trustManager(certificates(clientAuthorities, contents))
                .clientAuth(ClientAuth.REQUIRE);
          }
          return build(builder);
        },
        requireNonNull(certificate, "certificate"),
        requireNonNull(key, "key"),
        clientAuthorities);
  }

  public static Tls forServer(SSLContext context, boolean mutual) {
    requireNonNull(context, "context");
    return new Tls(
        (host, port) -> {
          SSLEngine engine = context.createSSLEngine();
          engine.setUseClientMode(false);
          engine.setNeedClientAuth(mutual);
          return engine;
        });
  }

  /** With no authorities, the JVM's are trusted. */
  public static Tls forClient(@Nullable Path authorities) throws IOException {
    return fromFiles(contents -> build(clientBuilder(authorities, contents)), authorities);
  }

  public static Tls forClient(Path certificate, Path key, Path authorities) throws IOException {
    return fromFiles(
        contents -> {
          List<X509Certificate> chain = certificates(certificate, contents);
          return build(
              clientBuilder(authorities, contents)
                  .keyManager(Pem.key(key, contents.of(key), chain.get(0)), chain));
        },
        requireNonNull(certificate, "certificate"),
        requireNonNull(key, "key"),
        requireNonNull(authorities, "authorities"));
  }

  public static Tls forClient(SSLContext context) {
    requireNonNull(context, "context");
    return new Tls(
        (host, port) -> {
          SSLEngine engine = context.createSSLEngine(host, port);
          engine.setUseClientMode(true);
          SSLParameters parameters = engine.getSSLParameters();
          parameters.setEndpointIdentificationAlgorithm(CHECK_HOST_NAME);
          engine.setSSLParameters(parameters);
          return engine;
        });
  }

  private static SslContextBuilder clientBuilder(@Nullable Path authorities, Contents contents)
      throws IOException {
    SslContextBuilder builder =
        SslContextBuilder.forClient().endpointIdentificationAlgorithm(CHECK_HOST_NAME);
    return authorities == null
        ? builder
        : builder.trustManager(certificates(authorities, contents));
  }

  private static List<X509Certificate> certificates(Path file, Contents contents)
      throws IOException {
    return Pem.certificates(file, contents.of(file));
  }

  private static SslContext build(SslContextBuilder builder) throws IOException {
    return builder.protocols("TLSv1.3", "TLSv1.2").build();
  }

  private static Tls fromFiles(Reloading.Maker<SslContext> maker, @Nullable Path... files)
      throws IOException {
    Reloading<SslContext> context =
        new Reloading<>(Stream.of(files).filter(Objects::nonNull).toList(), maker);
    return new Tls((host, port) -> context.get().newEngine(ByteBufAllocator.DEFAULT, host, port));
  }

  /**
   * Prepares one connection, which may read files.
   *
   * @param host the name that a client expects the server to prove
   * @param blocking where the handshake's signatures and trust checks are to run
   */
  SslHandler newHandler(@Nullable String host, int port, Executor blocking) {
    SslHandler handler = new SslHandler(engines.create(host, port), blocking);
    handler.setHandshakeTimeoutMillis(0); // The link times the whole handshake.
    handler.setCloseNotifyFlushTimeoutMillis(100); // A peer that does not read must not delay us.
    return handler;
  }

  /**
   * The peer's certificate. Its dates are checked again, because trust managers skip that for one
   * that is itself trusted, and a resumed session skips the trust manager.
   */
  static X509Certificate peerCertificate(SslHandler handler) throws IOException {
    X509Certificate peer = (X509Certificate) handler.engine().getSession().getPeerCertificates()[0];
    try {
      peer.checkValidity();
    } catch (CertificateException e) {
      throw new HandshakeException(
          "the certificate is valid only from "
              + peer.getNotBefore().toInstant()
              + " to "
              + peer.getNotAfter().toInstant(),
          e);
    }
    return peer;
  }
}
