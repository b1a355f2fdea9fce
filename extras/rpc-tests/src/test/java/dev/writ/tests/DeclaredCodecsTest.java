package dev.writ.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.writ.io.Codec;
import dev.writ.rpc.UseCodec;
import dev.writ.testkit.ProtocolCheck;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("UnusedMethod") // Some methods are only there to be refused.
class DeclaredCodecsTest {
  @RegisterExtension final Loopback rpc = new Loopback();

  @UseCodec(OfClass.class)
  record Trail(String codecs) {}

  /** Signs each value that it reads, so that a test sees which codec ran. */
  abstract static class Signing implements Codec<Trail> {
    @Override
    public void write(Trail value, DataOutput out) throws IOException {
      out.writeUTF(value.codecs);
    }

    @Override
    public Trail read(DataInput in) throws IOException {
      return new Trail((in.readUTF() + " " + getClass().getSimpleName()).strip());
    }
  }

  private static final class OfClass extends Signing {}

  static final class OfProtocol extends Signing {}

  static final class OfBuilder extends Signing {}

  interface Plain {
    List<Trail> echo(List<Trail> trails);
  }

  @UseCodec(OfProtocol.class)
  interface Declaring extends Plain {}

  interface Inheriting extends Declaring {}

  private static String trailOf(Plain proxy) {
    return proxy.echo(List.of(new Trail(""))).get(0).codecs;
  }

  @Test
  void aClassesCodecServesBothSides() {
    assertThat(trailOf(rpc.connect(Plain.class, trails -> trails))).isEqualTo("OfClass OfClass");
  }

  @Test
  void aBuildersCodecComesBeforeTheProtocolsAndThatBeforeTheClasses() {
    rpc.clientBuilder.codec(Trail.class, new OfBuilder());
    assertThat(trailOf(rpc.connect(Inheriting.class, trails -> trails)))
        .isEqualTo("OfProtocol OfBuilder");
  }

  @Test
  void protocolCheckSeesIt(@TempDir Path dir) throws IOException {
    String saved =
        "protocol %s version 1 { List<Trail> echo(List<Trail>); } codec Trail = %s;"
            .formatted(Plain.class.getName(), Trail.class.getName());
    ProtocolCheck.of(Plain.class).against(Files.writeString(dir.resolve("Plain.writ"), saved));
  }

  static final class Configured extends Signing {
    Configured(int unused) {}
  }

  @Test
  void anUnusableDeclarationIsRefusedAtOnce() {
    @UseCodec(Configured.class)
    interface Unmakeable extends Plain {}
    assertRefused(Unmakeable.class, "Configured needs a constructor without parameters.");

    @UseCodec({OfProtocol.class, OfBuilder.class})
    interface Ambiguous extends Plain {}
    assertRefused(Ambiguous.class, "Ambiguous has two codecs for " + Trail.class.getName());

    @UseCodec(OfClass.class)
    record Misplaced(Trail trail) {}
    interface Holder {
      void take(Misplaced value);
    }
    assertRefused(Holder.class, "Its @UseCodec must name one Codec<Misplaced>.");
  }

  private void assertRefused(Class<?> protocol, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> rpc.client().proxy(protocol, "127.0.0.1:1"))
        .withMessageContaining(reason);
  }
}
