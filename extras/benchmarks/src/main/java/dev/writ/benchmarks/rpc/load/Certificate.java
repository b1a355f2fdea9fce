package dev.writ.benchmarks.rpc.load;

import com.google.common.base.Suppliers;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** The self-signed certificate that both sides show and trust in the TLS cells. */
public final class Certificate {
  private static final String FILE = "benchmark.certificate";
  private static final String KEY = "benchmark.key";
  private static final Supplier<List<String>> OPTIONS = Suppliers.memoize(Certificate::generate);

  private Certificate() {}

  /** The options that give a JVM the files, which last until this one exits. */
  public static List<String> jvmOptions() {
    return OPTIONS.get();
  }

  public static Path file() {
    return Path.of(System.getProperty(FILE));
  }

  public static Path key() {
    return Path.of(System.getProperty(KEY));
  }

  private static List<String> generate() {
    try {
      X509Bundle bundle =
          new CertificateBuilder()
              .subject("CN=benchmark")
              .addSanIpAddress(Framework.HOST)
              .setIsCertificateAuthority(true)
              .buildSelfSigned();
      return List.of(
          "-D" + FILE + "=" + bundle.toTempCertChainPem(),
          "-D" + KEY + "=" + bundle.toTempPrivateKeyPem());
    } catch (Exception e) {
      throw new IllegalStateException("cannot make a certificate", e);
    }
  }
}
