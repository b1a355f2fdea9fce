package dev.writ.internal.security;

import dev.writ.internal.security.Pem.Block;
import dev.writ.internal.security.PemCertificates.Purpose;
import dev.writ.internal.security.Withdrawable.Grace;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Whom an authority file trusts, as it changes. */
final class Authorities {
  private Authorities() {}

  static Reloading<X509TrustManager> follow(Path file, Purpose purpose, Grace grace)
      throws IOException {
    return new Reloading<>(
        List.of(file),
        texts -> readWhole(file, texts.get(0), purpose),
        new Withdrawable<>(
            texts -> readWhatIsLeft(file, texts.get(0), purpose),
            text -> isUnfinished(file, text),
            new RejectingTrustManager(),
            grace));
  }

  private static X509TrustManager readWhole(Path file, String text, Purpose purpose)
      throws IOException {
    List<Block> blocks = PemCertificates.blocks(file, text);
    if (blocks.isEmpty()) {
      throw Pem.lacks(file, text, PemCertificates.LABEL);
    }
    List<X509Certificate> trusted = new ArrayList<>();
    for (Block block : blocks) {
      PemCertificates.authorityFor(purpose, block).ifPresent(trusted::add);
    }
    return trusting(trusted);
  }

  /** An authority that was taken out must not stay trusted because the rest has a fault. */
  private static X509TrustManager readWhatIsLeft(Path file, String text, Purpose purpose)
      throws IOException {
    List<X509Certificate> trusted = new ArrayList<>();
    for (Block block : PemCertificates.blocks(file, text)) {
      try {
        PemCertificates.authorityFor(purpose, block).ifPresent(trusted::add);
      } catch (IOException damaged) {
        // The first such fault is in the log.
      }
    }
    return trusting(trusted);
  }

  /** Blank, or cut off in its first certificate. */
  private static boolean isUnfinished(Path file, String text) {
    return text.isBlank()
        || (!PemCertificates.blocks(file, text).isEmpty()
            && !Pem.mentions(text, "END " + PemCertificates.LABEL));
  }

  private static X509TrustManager trusting(List<X509Certificate> certificates) throws IOException {
    if (certificates.isEmpty()) {
      return new RejectingTrustManager(); // The JDK's manager fails obscurely when it has no
      // authority.
    }
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (X509Certificate certificate : certificates) {
        store.setCertificateEntry("" + store.size(), certificate);
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      return (X509TrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException e) {
      throw new IOException("The authorities cannot be used: " + Mechanisms.reasonOf(e), e);
    }
  }

  private static final class RejectingTrustManager implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      throw new CertificateException("the authority file trusts nobody");
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
