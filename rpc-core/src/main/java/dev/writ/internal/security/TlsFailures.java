package dev.writ.internal.security;

import com.google.common.base.Throwables;
import dev.writ.internal.wire.HandshakeException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.NotSslRecordException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SSLException;

/** Puts TLS failures into words that are the same for every provider. Bytes bypass it. */
final class TlsFailures extends ChannelInboundHandlerAdapter {
  static HandshakeException notTls() {
    return new HandshakeException("the peer does not speak TLS");
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    context.fireExceptionCaught(explain(failure));
  }

  private static Throwable explain(Throwable failure) {
    List<Throwable> causes = Throwables.getCausalChain(failure);
    if (has(causes, NotSslRecordException.class)) {
      return notTls(); // Without its cause, which dumps the bytes.
    } else if (!has(causes, SSLException.class)) {
      return failure;
    }
    String reason = Mechanisms.reasonOf(failure);
    return new HandshakeException("TLS failed: " + problem(causes, reason) + reason, failure);
  }

  private static String problem(List<Throwable> causes, String reason) {
    String lower = reason.toLowerCase(Locale.ROOT);
    if (has(causes, CertificateExpiredException.class)) {
      return "the peer's certificate has expired: ";
    } else if (has(causes, CertificateNotYetValidException.class)) {
      return "the peer's certificate is not valid yet: ";
    } else if (lower.startsWith("no subject alternative") || lower.startsWith("no name matching")) {
      return "the peer's certificate is for another host: ";
    } else if (has(causes, CertificateException.class)
        || has(causes, CertPathBuilderException.class)) {
      return "the peer's certificate is not trusted: ";
    } else if (lower.contains("alert") && lower.matches(".*(certificate|unknown_ca).*")) {
      return "the peer refused our certificate, or the lack of one: ";
    }
    return "";
  }

  private static boolean has(List<Throwable> causes, Class<?> type) {
    return causes.stream().anyMatch(type::isInstance);
  }
}
