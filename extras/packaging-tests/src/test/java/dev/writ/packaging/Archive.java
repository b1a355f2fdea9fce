package dev.writ.packaging;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static dev.writ.packaging.Tools.ROOT;
import static dev.writ.packaging.Tools.VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** The unpacked archive of the command, and a name server run from it. All tests share one. */
final class Archive implements AutoCloseable {
  private static final String READY = "listening on ";

  private final Path folder = Files.createTempDirectory("writ archive");
  private final Process daemon;
  private final String nameServer;

  Archive() throws IOException, InterruptedException {
    Path archive = ROOT.resolve("protocol-examples/name-server/target/writ-" + VERSION + ".tar.gz");
    Tools.run(new ProcessBuilder("tar", "xzf", archive.toString()).directory(folder.toFile()))
        .orFail();
    ProcessBuilder command = writ("name-server", "--port", "0", "--data", "data");
    command.environment().put("WRIT_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    daemon = command.redirectError(folder.resolve("log").toFile()).start();
    String line = daemon.inputReader().readLine();
    assertThat(line).as(log()).startsWith(READY);
    nameServer = line.substring(READY.length());
  }

  ProcessBuilder writ(String... arguments) {
    Path script = home().resolve("bin/writ");
    ProcessBuilder builder = new ProcessBuilder(script.toString()).directory(folder.toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().put("JAVA_HOME", Tools.JAVA_HOME.toString());
    return builder;
  }

  Path home() {
    return folder.resolve("writ-" + VERSION);
  }

  String nameServer() {
    return nameServer;
  }

  String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  @Override
  public void close() throws IOException {
    daemon.destroyForcibly().onExit().join();
    MoreFiles.deleteRecursively(folder, ALLOW_INSECURE);
  }

  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Archive.class;
    }

    @Override
    public Archive resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Archive.class);
    }
  }
}
