package dev.writ.internal.security;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads certificates and keys from PEM text. Netty's reader would need Bouncy Castle for the
 * traditional key forms that many tools write, and does not check that a key fits its certificate.
 */
final class Pem {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]++)-----(.*?)-----END \\1-----", Pattern.DOTALL);
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {2, 1, 0};

  private Pem() {}

  static List<X509Certificate> certificates(Path file, String text) throws IOException {
    List<X509Certificate> certificates = new ArrayList<>();
    for (MatchResult block : blocks(file, text, "CERTIFICATE")) {
      try {
        certificates.add(
            (X509Certificate)
                CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(bytesOf(block))));
      } catch (GeneralSecurityException | IllegalArgumentException e) {
        throw new IOException(file + " holds a damaged certificate: " + e.getMessage(), e);
      }
    }
    return certificates;
  }

  /** Reads the key that belongs to a certificate, in PKCS #8, PKCS #1 or SEC 1 form. */
  static PrivateKey key(Path file, String text, X509Certificate certificate) throws IOException {
    MatchResult block = blocks(file, text, "PRIVATE KEY").get(0);
    if (block.group().contains("ENCRYPTED")) {
      throw new IOException(
          file + " holds an encrypted key. Decrypt it with openssl pkey, or pass an SSLContext.");
    }
    PublicKey publicKey = certificate.getPublicKey();
    String mismatch =
        file + " does not hold the key of the certificate " + certificate.getSubjectX500Principal();
    try {
      boolean isPkcs8 = block.group(1).equals("PRIVATE KEY");
      PrivateKey key =
          KeyFactory.getInstance(publicKey.getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(
                      isPkcs8 ? bytesOf(block) : toPkcs8(bytesOf(block), publicKey)));
      if (!arePair(key, publicKey)) {
        throw new IOException(mismatch);
      }
      return key;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(mismatch, e);
    }
  }

  private static List<MatchResult> blocks(Path file, String text, String kind) throws IOException {
    List<MatchResult> blocks =
        BLOCK.matcher(text).results().filter(block -> block.group(1).endsWith(kind)).toList();
    if (blocks.isEmpty()) {
      throw new IOException(
          file + " has no whole -----BEGIN " + kind + "----- block. It must be PEM text in UTF-8.");
    }
    return blocks;
  }

  private static byte[] bytesOf(MatchResult block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  private static boolean arePair(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    signature.update(publicKey.getEncoded());
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    signature.update(publicKey.getEncoded());
    return signature.verify(signed);
  }

  /** PKCS #8 is the traditional form behind the algorithm, with which a public key begins too. */
  private static byte[] toPkcs8(byte[] traditional, PublicKey publicKey) {
    byte[] encoded = publicKey.getEncoded();
    int start = encoded[1] < 0 ? 2 + (encoded[1] & 0x7f) : 2;
    byte[] algorithm = Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
    return der(SEQUENCE, Bytes.concat(VERSION_ZERO, algorithm, der(OCTET_STRING, traditional)));
  }

  private static byte[] der(int tag, byte[] value) {
    int lengthBytes = value.length < 128 ? 0 : value.length < 256 ? 1 : 2;
    byte[] head = {(byte) tag, (byte) (lengthBytes == 0 ? value.length : 0x80 | lengthBytes)};
    byte[] length = Arrays.copyOfRange(Ints.toByteArray(value.length), 4 - lengthBytes, 4);
    return Bytes.concat(head, length, value);
  }
}
