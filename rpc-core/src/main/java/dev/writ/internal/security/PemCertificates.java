package dev.writ.internal.security;

import dev.writ.internal.security.Pem.Block;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads certificates from PEM text. */
final class PemCertificates {
  static final String LABEL = "CERTIFICATE";

  private static final String WITH_TRUST_SETTINGS = "TRUSTED " + LABEL;
  private static final Set<String> LABELS = Set.of(LABEL, "X509 " + LABEL, WITH_TRUST_SETTINGS);

  /** The tag of the list that {@code openssl x509 -addreject} writes. */
  private static final int REJECTED = 0xa0;

  /** What a certificate may be trusted for, with the bytes of its object identifier. */
  enum Purpose {
    SERVERS("2b06010505070301"),
    CLIENTS("2b06010505070302"),
    ANY("551d2500");

    private final String identifier;

    Purpose(String identifier) {
      this.identifier = identifier;
    }

    private boolean isIn(Der list) {
      return list.parts().stream()
          .map(part -> HexFormat.of().formatHex(part.content()))
          .anyMatch(listed -> listed.equals(identifier) || listed.equals(ANY.identifier));
    }
  }

  private PemCertificates() {}

  static List<Block> blocks(Path file, String text) {
    return Pem.blocks(file, text, LABELS::contains);
  }

  /**
   * The first certificate and its issuers, each once and in order. OpenSSL serves a file as it is,
   * but Java's key stores take no other shape.
   */
  static List<X509Certificate> chain(Path file, String text) throws IOException {
    Set<X509Certificate> unused = new LinkedHashSet<>();
    for (Block block : blocks(file, text)) {
      unused.add(certificateOf(block));
    }
    if (unused.isEmpty()) {
      throw Pem.lacks(file, text, LABEL);
    }
    List<X509Certificate> chain = new ArrayList<>();
    for (Optional<X509Certificate> next = unused.stream().findFirst(); next.isPresent(); ) {
      X509Certificate last = next.get();
      chain.add(last);
      unused.remove(last);
      next =
          unused.stream()
              .filter(
                  other -> other.getSubjectX500Principal().equals(last.getIssuerX500Principal()))
              .findFirst();
    }
    return chain;
  }

  /** A block's certificate, unless OpenSSL's trust settings behind it rule this purpose out. */
  static Optional<X509Certificate> authorityFor(Purpose purpose, Block block) throws IOException {
    X509Certificate certificate = certificateOf(block);
    try {
      List<Der> values =
          block.label().equals(WITH_TRUST_SETTINGS) ? Der.readAll(block.bytes()) : List.of();
      for (Der setting : values.size() > 1 ? values.get(1).parts() : List.<Der>of()) {
        if ((setting.tag() == REJECTED && purpose.isIn(setting))
            || (setting.tag() == Der.SEQUENCE && !purpose.isIn(setting))) {
          return Optional.empty();
        }
      }
    } catch (IllegalArgumentException e) {
      throw block.fault("has damaged trust settings: " + e.getMessage(), e);
    }
    return Optional.of(certificate);
  }

  private static X509Certificate certificateOf(Block block) throws IOException {
    try {
      return (X509Certificate)
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(block.bytes()));
    } catch (CertificateException e) {
      throw block.fault(
          "holds a damaged certificate, or one that Java cannot read: " + Mechanisms.reasonOf(e),
          e);
    }
  }
}
