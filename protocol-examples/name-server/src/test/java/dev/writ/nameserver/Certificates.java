package dev.writ.nameserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.nameserver.raft.Membership;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Makes PEM files with the JDK's keytool. */
public final class Certificates {
  private Certificates() {}

  /** A certificate for 127.0.0.1 that is its own authority. */
  public static Membership.Tls selfSigned(Path dir, String name) throws Exception {
    Path store = dir.resolve(name + ".p12");
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
    command.addAll(
        List.of(
            "-J-XX:TieredStopAtLevel=1",
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            name,
            "-dname",
            "CN=" + name));
    command.addAll(
        List.of("-ext", "san=ip:127.0.0.1", "-storepass", "secret", "-keystore", store.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    char[] password = "secret".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    Path certificate =
        pem(dir.resolve(name + ".crt"), "CERTIFICATE", keys.getCertificate(name).getEncoded());
    Path key =
        pem(dir.resolve(name + ".key"), "PRIVATE KEY", keys.getKey(name, password).getEncoded());
    return new Membership.Tls(certificate, key, certificate);
  }

  private static Path pem(Path file, String kind, byte[] bytes) throws Exception {
    String body = Base64.getMimeEncoder().encodeToString(bytes);
    return Files.writeString(
        file, "-----BEGIN %s-----\n%s\n-----END %1$s-----\n".formatted(kind, body));
  }
}
