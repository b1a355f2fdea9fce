package dev.writ.benchmarks.rpc;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.writ.benchmarks.rpc.load.Certificate;
import dev.writ.benchmarks.rpc.load.Condition;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import picocli.CommandLine.Option;

/** Launches JVMs as the command line asks. */
final class Launcher {
  /** The regions are those of a larger heap, in which 1 MiB is an ordinary object. */
  private static final List<String> COMMON_OPTIONS =
      List.of(
          "--enable-native-access=ALL-UNNAMED",
          "-Xms640m",
          "-Xmx1g",
          "-XX:G1HeapRegionSize=4m",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
          "-Dorg.slf4j.simpleLogger.log.org.apache.hadoop.util.NativeCodeLoader=error");

  @Option(names = "--java", paramLabel = "HOME", description = "The JDK for clients and servers.")
  Path javaHome = Path.of(System.getProperty("java.home"));

  @Option(
      names = "--jvm",
      paramLabel = "OPTION",
      description = "An option for both JVMs. In it, {peer} and {side} are filled in.")
  List<String> bothOptions = new ArrayList<>();

  @Option(names = "--client-jvm", paramLabel = "OPTION", description = "One for the client's.")
  List<String> clientOptions = new ArrayList<>();

  @Option(names = "--server-jvm", paramLabel = "OPTION", description = "One for the server's.")
  List<String> serverOptions = new ArrayList<>();

  /** How a JVM's command line starts. Cells for which it is the same can share their JVMs. */
  List<String> java(Condition condition) {
    String java = javaHome.resolve("bin/java").toString();
    return switch (condition) {
      case ONE_CORE -> List.of("taskset", "--cpu-list", "0", java);
      case NIO ->
          List.of(
              java,
              "-Dio.netty.transport.noNative=true",
              "-Dio.grpc.netty.shaded.io.netty.transport.noNative=true");
      case TLS, JDK_TLS -> {
        String noOpenSsl = "io.netty.handler.ssl.noOpenSsl=" + (condition == Condition.JDK_TLS);
        List<String> start =
            new ArrayList<>(List.of(java, "-D" + noOpenSsl, "-Dio.grpc.netty.shaded." + noOpenSsl));
        start.addAll(Certificate.jvmOptions());
        yield start;
      }
      default -> List.of(java);
    };
  }

  Jvm client(Peer peer, Condition condition) throws IOException {
    return worker(peer, condition, "client", clientOptions);
  }

  Jvm server(Peer peer, Condition condition) throws IOException {
    return worker(peer, condition, "server", serverOptions);
  }

  Jvm spinner() throws IOException {
    List<String> command = new ArrayList<>(java(Condition.PLAIN));
    command.addAll(List.of("-cp", classPath(""), Spinner.class.getName()));
    return new Jvm(command);
  }

  /** Names the JDK, machine and options. Results are compared only if this is the same. */
  String setup() throws IOException {
    List<String> parts = new ArrayList<>();
    parts.add("Java " + javaVersion());
    parts.add(Runtime.getRuntime().availableProcessors() + " cores");
    parts.addAll(bothOptions);
    clientOptions.forEach(option -> parts.add("client " + option));
    serverOptions.forEach(option -> parts.add("server " + option));
    return String.join(", ", parts);
  }

  Runtime.Version javaVersion() throws IOException {
    Properties release = new Properties();
    try (Reader reader = Files.newBufferedReader(javaHome.resolve("release"))) {
      release.load(reader);
    }
    return Runtime.Version.parse(release.getProperty("JAVA_VERSION").replace("\"", ""));
  }

  private Jvm worker(Peer peer, Condition condition, String side, List<String> sideOptions)
      throws IOException {
    List<String> command = new ArrayList<>(java(condition));
    command.addAll(COMMON_OPTIONS);
    if (condition != Condition.COLD) {
      // Or a peer that allocates little would still be paying for new pages while it is measured.
      command.add("-XX:+AlwaysPreTouch");
      // Or the compilers would drop their queues as stale while the warm-up pauses for them.
      command.add("-XX:TieredCompileTaskTimeout=10000");
    }
    if (peer.equals(Peers.AERON)) {
      command.add("--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED");
    }
    command.addAll(bothOptions);
    command.addAll(sideOptions);
    command.replaceAll(word -> word.replace("{peer}", peer.name()).replace("{side}", side));
    command.addAll(List.of("-cp", classPath(peer.library()), Worker.class.getName(), peer.name()));
    return new Jvm(command);
  }

  private static String classPath(String library) {
    return Splitter.on(File.pathSeparatorChar)
        .splitToStream(System.getProperty("java.class.path"))
        .filter(entry -> !isOfAnotherLibrary(new File(entry).getName(), library))
        .collect(joining(File.pathSeparator));
  }

  private static boolean isOfAnotherLibrary(String jar, String library) {
    return Peers.LIBRARIES.stream()
        .anyMatch(other -> !other.equals(library) && jar.startsWith(other));
  }
}
