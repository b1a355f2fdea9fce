package dev.writ.internal.security;

import com.google.common.primitives.Bytes;
import dev.writ.internal.security.Pem.Block;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.List;

/**
 * Reads a private key in PKCS #8, PKCS #1 or SEC 1 form. Netty's reader would need Bouncy Castle
 * for the last two, which many tools write, and does not check that a key fits its certificate.
 */
final class PemKeys {
  private static final String PKCS_8 = "PRIVATE KEY";
  private static final List<String> TRADITIONAL = List.of("RSA " + PKCS_8, "EC " + PKCS_8);
  private static final byte[] VERSION_ZERO = {2, 1, 0};

  private PemKeys() {}

  static PrivateKey read(Path file, String text, X509Certificate certificate) throws IOException {
    List<Block> blocks = Pem.blocks(file, text, label -> label.endsWith(PKCS_8));
    if (blocks.isEmpty()) {
      throw Pem.lacks(file, text, PKCS_8);
    }
    Block block = blocks.get(0);
    if (block.label().startsWith("ENCRYPTED") || ("" + block.body()).contains(",ENCRYPTED")) {
      throw new IOException(
          file + " holds an encrypted key. Decrypt it with openssl pkey, or pass an SSLContext.");
    } else if (!block.label().equals(PKCS_8) && !TRADITIONAL.contains(block.label())) {
      throw block.fault("is in a form that cannot be read. Use PKCS #8, PKCS #1 or SEC 1.", null);
    }
    PublicKey publicKey = certificate.getPublicKey();
    try {
      if (isOfSameType(block, publicKey)) {
        PrivateKey key =
            KeyFactory.getInstance(publicKey.getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(toPkcs8(block, publicKey)));
        if (arePair(key, publicKey)) {
          return key;
        }
      }
    } catch (GeneralSecurityException | RuntimeException e) {
      throw block.fault("holds a key that Java cannot read or use: " + Mechanisms.reasonOf(e), e);
    }
    throw new IOException(
        file
            + " does not hold the key of the certificate "
            + certificate.getSubjectX500Principal()
            + ", which is the first in its file");
  }

  private static boolean isOfSameType(Block block, PublicKey publicKey) throws IOException {
    if (!block.label().equals(PKCS_8)) {
      return block
          .label()
          .startsWith(publicKey instanceof RSAKey ? "RSA" : publicKey.getAlgorithm());
    }
    List<Der> fields = fieldsOf(block.bytes());
    if (fields.size() < 3 || fields.get(1).tag() != Der.SEQUENCE) {
      throw new IllegalArgumentException("it is not in PKCS #8 form, as its label says");
    }
    return Arrays.equals(
        fields.get(1).parts().get(0).content(), algorithmOf(publicKey).parts().get(0).content());
  }

  private static List<Der> fieldsOf(byte[] sequence) {
    List<Der> values = Der.readAll(sequence);
    return values.isEmpty() ? values : values.get(0).parts();
  }

  private static Der algorithmOf(PublicKey publicKey) {
    return fieldsOf(publicKey.getEncoded()).get(0);
  }

  /** PKCS #8 is the traditional form behind the algorithm, with which a public key begins too. */
  private static byte[] toPkcs8(Block block, PublicKey publicKey) throws IOException {
    if (block.label().equals(PKCS_8)) {
      return block.bytes();
    }
    byte[] key = new Der(Der.OCTET_STRING, block.bytes()).encoded();
    return new Der(Der.SEQUENCE, Bytes.concat(VERSION_ZERO, algorithmOf(publicKey).encoded(), key))
        .encoded();
  }

  private static boolean arePair(PrivateKey key, PublicKey publicKey)
      throws GeneralSecurityException {
    if (key instanceof RSAKey ours && publicKey instanceof RSAKey theirs) {
      return ours.getModulus().equals(theirs.getModulus());
    } else if (key instanceof ECKey ours
        && publicKey instanceof ECKey theirs
        && !ours.getParams().getCurve().equals(theirs.getParams().getCurve())) {
      return false;
    }
    Signature signature =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : key.getAlgorithm());
    signature.initSign(key);
    signature.update(publicKey.getEncoded());
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    signature.update(publicKey.getEncoded());
    return signature.verify(signed);
  }
}
