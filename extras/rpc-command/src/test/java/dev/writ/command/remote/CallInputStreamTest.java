package dev.writ.command.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.command.Result;
import dev.writ.rpc.Streams;
import dev.writ.testkit.LocalServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("replaces System.in, and sets a property")
class CallInputStreamTest {
  interface Store {
    default CompletableFuture<InputStream> echo(InputStream content, int unused) {
      return CompletableFuture.completedFuture(content);
    }

    default InputStream broken() throws IOException {
      InputStream closed = InputStream.nullInputStream();
      closed.close();
      return new SequenceInputStream(new ByteArrayInputStream("part".getBytes(UTF_8)), closed);
    }

    default Flow.Publisher<byte[]> arrays() {
      return Streams.of(List.of(new byte[] {1, 2}));
    }
  }

  @RegisterExtension
  static final LocalServer SERVER = LocalServer.serving(Store.class, new Store() {});

  private final InputStream stdin = System.in;

  @AfterEach
  void restore() {
    System.setIn(stdin);
    System.clearProperty("writ.terminalOutput");
  }

  @Test
  void bytesGoFromAFileOrStandardInputToStandardOutput(@TempDir Path folder) throws IOException {
    byte[] bytes = new byte[100_000];
    new Random(1).nextBytes(bytes);
    String file = "@" + Files.write(folder.resolve("bytes"), bytes);

    for (List<String> rest :
        List.of(
            List.of(file, "1"), List.of("-", "1"), List.of("1"), List.of("1", "--classpath=."))) {
      System.setIn(new ByteArrayInputStream(rest.contains(file) ? new byte[0] : bytes));
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      assertThat(echo(out, rest)).isZero();
      assertThat(out.toByteArray()).isEqualTo(bytes);
    }
  }

  @Test
  void aFailureOfEitherEndIsAFailureOfTheCommand() throws IOException {
    Result broken = Result.call(SERVER.target(), "Store.broken");
    assertThat(broken.out()).isEqualTo("part");
    assertThat(broken.err()).contains("Stream closed");
    assertThat(broken.code()).isEqualTo(1);

    OutputStream full = OutputStream.nullOutputStream();
    full.close();
    System.setIn(new ByteArrayInputStream(new byte[10]));
    assertThat(echo(full, List.of("1"))).isEqualTo(1);

    Result.call(SERVER.target(), "Store.echo", "@absent", "1")
        .assertFailedInOneLine(1, "cannot read absent");
    Result.call(SERVER.target(), "Store.echo", "text", "1")
        .assertFailedInOneLine(2, "Give an InputStream as @FILE");
  }

  @Test
  void aTerminalGetsOnlyText() {
    System.setProperty("writ.terminalOutput", "true");
    System.setIn(new ByteArrayInputStream("é\t$1\n\033[2J".getBytes(UTF_8)));

    assertThat(Result.call(SERVER.target(), "Store.echo", "1").out())
        .isEqualTo("é\t$1\n\\u001b[2J");
  }

  @Test
  void itIsToldApartFromAPublisherOfArrays() {
    assertThat(Result.writ("describe", SERVER.target(), "Store").out())
        .contains("InputStream echo(InputStream, int);", "Stream<byte[]> arrays();");
    assertThat(Result.call(SERVER.target(), "Store.arrays").out()).isEqualTo("\"AQI=\"\n");
  }

  private static int echo(OutputStream out, List<String> rest) {
    List<String> all = new ArrayList<>(List.of("call", SERVER.target(), "Store.echo"));
    all.addAll(rest);
    return Result.run(out, OutputStream.nullOutputStream(), all.toArray(String[]::new));
  }
}
