package dev.writ.packaging;

import static dev.writ.packaging.Tools.CLASS_PATH;
import static dev.writ.packaging.Tools.ROOT;
import static dev.writ.packaging.Tools.VERSION;
import static dev.writ.packaging.Tools.java;
import static dev.writ.packaging.Tools.pathOf;
import static dev.writ.packaging.Tools.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Runs the application in {@code src/test/app} in each way that Writ can be depended on. */
@ExtendWith(Archive.Shared.class)
class PackagingTest {
  private static final String MAIN = "com.acme.app.Main";
  private static final String TOUR = "[Hello, world, GLAD, a gift of 1, a gift of 2, no name]";

  private static final List<Path> UNSHADED =
      jars("rpc-|names-|guava|failureaccess|netty-(?!pkitesting)");
  private static final List<Path> OTHERS =
      jars(
          "jspecify|slf4j-|micrometer-(core|commons|observation)|HdrHistogram|LatencyUtils"
              + "|junit-jupiter-api|junit-platform-commons|opentest4j|apiguardian");
  private static final List<Path> SHADED = List.of(shaded(""), shaded("-testkit"));

  /** A link in Markdown to a file, without its anchor. */
  private static final Pattern LINK = Pattern.compile("]\\(([\\w./-]+)[#)]");

  @TempDir static Path app;

  @BeforeAll
  static void compileAsModule() throws IOException {
    Tools.compile(Path.of("src/test/app"), app, "-p", pathOf(UNSHADED, OTHERS)).orFail();
  }

  @Test
  void worksOnTheClassPathWithoutWarnings(Archive archive) throws Exception {
    String path = pathOf(List.of(app), UNSHADED, OTHERS);

    String output = run(java("-cp", path, MAIN, archive.nameServer())).orFail();

    assertWholeTour(output, /* mayLoadEpoll= */ Runtime.version().feature() < 24);
  }

  @Test
  void worksOnTheModulePath(Archive archive) throws Exception {
    String path = pathOf(List.of(app), UNSHADED, OTHERS);
    String nativeAccess =
        "--enable-native-access="
            + "io.netty.common,io.netty.transport.classes.epoll,io.netty.transport.unix.common";

    String output =
        run(java(nativeAccess, "-p", path, "-m", "com.acme/" + MAIN, archive.nameServer()))
            .orFail();

    assertWholeTour(output, /* mayLoadEpoll= */ true);
  }

  @Test
  void modulesExportOnlyTheApi() {
    assertThat(ModuleFinder.of(jars("rpc-|names-").toArray(Path[]::new)).findAll())
        .flatMap(module -> module.descriptor().exports())
        .map(Exports.class::cast)
        .filteredOn(exports -> !exports.isQualified())
        .map(exports -> exports.source().substring("dev.writ.".length()))
        .containsExactlyInAnyOrder(
            "io",
            "rpc",
            "security",
            "server",
            "client",
            "names",
            "names.protocol",
            "micrometer",
            "testkit");
  }

  @Test
  void shadedJarsWorkBehindOldNetty(Archive archive) throws Exception {
    String path = pathOf(oldNetty(), List.of(app), SHADED, OTHERS);

    String output =
        run(java("--enable-native-access=ALL-UNNAMED", "-cp", path, MAIN, archive.nameServer()))
            .orFail();

    assertWholeTour(output, /* mayLoadEpoll= */ true);
  }

  @Test
  void shadedJarsCarryTheApplicationsOwnGuava() throws Exception {
    String path =
        pathOf(
            List.of(Path.of("target/test-classes")), SHADED, OTHERS, jars("guava|failureaccess"));

    assertThat(run(java("-cp", path, GuavaProgram.class.getName())).orFail())
        .contains("{all=[1, 2]}");
  }

  @Test
  void shadedJarsHoldNothingThatCouldClash() throws IOException {
    for (Path jar : SHADED) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
            .allMatch(
                name ->
                    name.startsWith("dev/writ/")
                        || name.matches("META-INF/(MANIFEST.MF|NOTICE|\\w+/(lib)?dev.writ.*)"));
      }
    }
  }

  @Test
  void unshadedJarsNameTheClashWithOldNetty() throws Exception {
    String path = pathOf(oldNetty(), List.of(app), UNSHADED, OTHERS);

    assertThat(run(java("-cp", path, MAIN)).output())
        .startsWith(
            "Exception in thread \"main\" java.lang.IllegalStateException:"
                + " Writ needs Netty 4.2, but io.netty.util comes from Netty 4.1.")
        .contains("old-netty/netty-common-4.1.", "dev.writ:rpc-shaded");
    for (String side : List.of("client", "server")) {
      assertThat(run(java("-cp", path, "com.acme.app.Secured", side, "tokens")).output())
          .contains("Writ needs Netty 4.2");
    }
  }

  /**
   * No thread has the loader as its context, and the second has other classes of the same names.
   */
  @Test
  void protocolsAndTypesMayComeFromChildLoaders() throws Exception {
    for (int deployment = 0; deployment < 2; deployment++) {
      URL[] classes = {app.toUri().toURL()};
      try (URLClassLoader child = new URLClassLoader(classes, getClass().getClassLoader())) {
        assertThat(child.loadClass(MAIN).getMethod("tourAlone").invoke(null)).hasToString(TOUR);
      }
    }
  }

  @Test
  void archiveRunsTheCommandWithoutWarnings(Archive archive) throws Exception {
    String server = "--server=" + archive.nameServer();

    run(archive.writ("names", "bind", "/packed", "127.0.0.1:1", server)).orFail();

    assertThat(run(archive.writ("names", "lookup", "/packed", server)).orFail())
        .matches("NAME .*\n/packed +127.0.0.1:1 .*\n");
    assertThat(archive.log()).doesNotContainIgnoringCase("warning");
  }

  @Test
  void archiveEndsWithOneLineWhenItRunsOutOfMemory(Archive archive, @TempDir Path folder)
      throws Exception {
    String line = "{\"name\":\"/many/%d\",\"address\":\"host:1\"}";
    Path file = folder.resolve("many.jsonl");
    Files.write(file, IntStream.range(0, 200_000).mapToObj(line::formatted).toList());
    ProcessBuilder command =
        archive.writ("names", "import", file.toString(), "--server", archive.nameServer());
    command.environment().put("WRIT_JAVA_OPTS", "-Xmx16m");

    Tools.Result result = run(command);

    assertThat(result.output().lines()).singleElement().asString().contains("OutOfMemoryError");
    assertThat(result.status()).isEqualTo(3);
  }

  @Test
  void archiveRefusesAnOlderJava(Archive archive, @TempDir Path oldJava) throws Exception {
    Path java = Files.createDirectory(oldJava.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho 'openjdk full version \"11.0.21+9\"' >&2\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    ProcessBuilder command = archive.writ("--version");
    command.environment().put("JAVA_HOME", oldJava.toString());

    assertThat(run(command))
        .isEqualTo(
            new Tools.Result(
                1, "writ: Java 17 or later is needed, and " + java + " is older or broken\n"));
  }

  @Test
  void archiveTellsItsVersionAndHoldsWhatItsManualLinksTo(Archive archive) throws Exception {
    assertThat(run(archive.writ("--version")).orFail()).isEqualTo("writ " + VERSION + "\n");

    List<Path> pages = new ArrayList<>(Tools.filesIn(archive.home().resolve("docs")));
    pages.removeIf(Files::isDirectory);
    pages.add(archive.home().resolve("README.md"));
    for (Path page : pages) {
      assertThat(LINK.matcher(Files.readString(page)).results())
          .allSatisfy(link -> assertThat(page.resolveSibling(link.group(1))).exists());
    }
  }

  /** Anything else that it prints would be a warning. */
  private static void assertWholeTour(String output, boolean mayLoadEpoll) {
    assertThat(output.lines().filter(line -> !line.startsWith("The forked server listens")))
        .containsExactly(
            TOUR,
            "forked: Hello, kit",
            "health: SERVING",
            "timed: true",
            "epoll: " + (mayLoadEpoll && OS.LINUX.isCurrentOs()));
  }

  private static List<Path> jars(String namePrefixes) {
    return CLASS_PATH.stream()
        .filter(jar -> jar.getFileName().toString().matches("(" + namePrefixes + ").*\\.jar"))
        .toList();
  }

  private static Path shaded(String classifier) {
    return ROOT.resolve("extras/rpc-shaded/target/rpc-shaded-" + VERSION + classifier + ".jar");
  }

  private static List<Path> oldNetty() throws IOException {
    return Tools.filesIn(Path.of("target/old-netty"));
  }
}
