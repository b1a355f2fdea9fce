package dev.writ.cli;

import static dev.writ.cli.Result.writ;
import static dev.writ.nameserver.Mirror.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.nameserver.Certificates;
import dev.writ.nameserver.Daemon;
import dev.writ.nameserver.LocalRegistry;
import dev.writ.nameserver.Ports;
import dev.writ.nameserver.raft.Membership;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest {
  @TempDir static Path dir;

  private static LocalRegistry server;

  @BeforeAll
  static void start() throws Exception {
    server = new LocalRegistry(dir.resolve("data"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void peopleGetTablesAndScriptsGetJson() {
    assertThat(names("bind", "t/挨拶", "h:1", "--weight", "20", "--meta", "note=a\033b"))
        .isEqualTo(new Result(0, "bound /t/挨拶 -> h:1, weight 20, {note=a\\u001bb}\n", ""));
    names("bind", "/t/b", "localhost:2");

    assertThat(names("list", "/t").out())
        .isEqualTo(
            """
            NAME     ADDRESS      WEIGHT  LEASE  METADATA
            /t/b     localhost:2  1       -
            /t/挨拶  h:1          20      -      note=a\\u001bb
            """);
    assertThat(names("lookup", "/t/b", "--json").out())
        .isEqualTo(
            "{\"name\":\"/t/b\",\"address\":\"localhost:2\",\"weight\":1,\"metadata\":{}}\n");
    assertThat(names("status", "--json").out())
        .startsWith("{\"member\":\"" + server.target() + "\",\"role\":\"leader\"");
    assertThat(names("status").out()).startsWith("MEMBER ").contains(server.target() + "  leader");
  }

  @ParameterizedTest
  @ValueSource(strings = {"@|@", "@|foo bar|@", "@|bold x|@"})
  void aTableTakesNothingForMarkup(String text) {
    String name = "/markup" + text;
    names("bind", name, "h:1");

    List<String> lines = names("lookup", name).out().lines().toList();
    assertThat(lines.get(1)).startsWith(name + "  h:1");
    assertThat(lines.get(0).indexOf("ADDRESS")).isEqualTo(name.length() + 2);
  }

  @Test
  void noClientGetsInWithAMembersKindOfCertificate() throws Exception {
    Membership.Tls pem = Certificates.selfSigned(dir, "shared");
    Path bundle =
        Files.writeString(
            dir.resolve("bundle.crt"),
            Files.readString(Certificates.selfSigned(dir, "other").authority())
                + Files.readString(pem.authority()));
    Function<String, Result> member =
        option ->
            daemon(
                "--port=1",
                "--host=localhost",
                "--peers=localhost:1:2,localhost:3:4,localhost:5:6",
                "--peer-cert=" + pem.certificate(),
                "--peer-key=" + pem.key(),
                "--peer-ca=" + pem.authority(),
                option);

    assertThat(member.apply("--listen=0.0.0.0").err())
        .isEqualTo(
            "writ: off loopback, anyone could change any name. For clients, add --token-file FILE or --tls-ca FILE (another authority than --peer-ca), or else --kerberos PRINCIPAL --keytab FILE. Or add --insecure to allow that.\n");
    assertThat(member.apply("--tls-ca=" + bundle).err()).contains("could act as a member");
  }

  @Test
  void jsonCannotDriveATerminalEither() {
    names("bind", "/escapes", "h:1", "--meta", "note=\u009b2J\u202e");

    assertThat(names("lookup", "/escapes", "--json").out()).contains("\"\\u009b2J\\u202e\"");
  }

  @Test
  void whatIsNotSoExitsWithOne() {
    assertThat(names("bind", "/one", "h:1", "--if-absent").code()).isZero();
    assertThat(names("bind", "/one", "h:2", "--if-absent"))
        .isEqualTo(new Result(1, "", "writ: /one is already bound\n"));
    assertThat(names("bind", "/one", "h:2", "--replace", "h:1").code()).isZero();
    assertThat(names("unbind", "/one", "h:1"))
        .isEqualTo(new Result(1, "", "writ: /one is not bound to h:1\n"));
    assertThat(names("unbind", "/one")).isEqualTo(new Result(0, "unbound /one\n", ""));
    assertThat(names("lookup", "/one")).isEqualTo(new Result(1, "", "writ: /one is not bound\n"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "watch", "export", "status"})
  void anAbsentServerExitsWithOne(String command) {
    String absent = "127.0.0.1:" + Ports.free();
    Result result = writ("names", command, "--server", absent);

    assertThat(result.code()).isEqualTo(1);
    assertThat(result.out() + result.err()).contains(absent);
  }

  @Test
  void wrongUsageExitsWithTwo() {
    assertThat(writ().code()).isEqualTo(2);
    assertThat(names("bind", "/only-a-name").code()).isEqualTo(2);
    assertThat(names("bind", "/a//b", "h:1"))
        .isEqualTo(
            new Result(2, "", "writ: \"/a//b\" is not a name: it has two slashes in a row\n"));
    assertThat(daemon("--port", "1", "--peers", "localhost:1:2,localhost:3:4"))
        .isEqualTo(new Result(2, "", "writ: a cluster has 3 or 5 members, but --peers lists 2\n"));
  }

  @Test
  void theDaemonStaysOnLoopbackUnlessTold() {
    assertThat(daemon("--host", "0.0.0.0").err())
        .contains("add --tls-cert FILE --tls-key FILE with either --token-file", "--insecure");
    assertThat(
            daemon(
                    "--host",
                    "0.0.0.0",
                    "--port",
                    "1",
                    "--peers",
                    "localhost:1:2,localhost:3:4,localhost:5:6")
                .err())
        .contains(
            "For members, add --peer-cert FILE --peer-key FILE --peer-ca FILE.",
            "For clients, add --token-file FILE",
            "--insecure");
    assertThat(dir.resolve("unused")).doesNotExist();
  }

  @Test
  void aSecuredDaemonLetsInOnlyTokenHoldersAndOnlyItsWritersWrite() throws Exception {
    Membership.Tls pem = Certificates.selfSigned(dir, "server");
    Path tokens =
        Files.writeString(
            dir.resolve("tokens"), "admin:0123456789abcdef\nguest:fedcba9876543210\n");
    Path admin = Files.writeString(dir.resolve("admin"), "admin:0123456789abcdef\n");
    Path guest = Files.writeString(dir.resolve("guest"), "guest:fedcba9876543210\n");
    List<String> options =
        List.of(
            "--tls-cert=" + pem.certificate(),
            "--tls-key=" + pem.key(),
            "--token-file=" + tokens,
            "--writer=admin");
    try (Daemon daemon = new Daemon(dir.resolve("secured"), Ports.free(), List.of(), options)) {
      String at = "--server=" + daemon.start().awaitListening().target();
      String ca = "--tls-ca=" + pem.authority();

      assertThat(writ("names", "bind", "/a", "h:1", at, ca, "--token-file=" + admin).code())
          .isZero();
      assertThat(writ("names", "lookup", "/a", at, ca, "--token-file=" + guest).out())
          .contains("h:1");
      assertThat(writ("names", "unbind", "/a", at, ca, "--token-file=" + guest).err())
          .contains("PERMISSION_DENIED");
      assertThat(writ("health", daemon.target(), ca, "--token-file=" + guest).code()).isZero();
      assertThat(writ("names", "lookup", "/a", at, ca).err()).contains("UNAUTHENTICATED");
      assertThat(writ("names", "status", at, ca).err()).contains("UNAUTHENTICATED");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void anExportImportsAgainHoweverWindowsSavesIt(String encoding) throws IOException {
    try (NameClient holder = server.client()) {
      holder.lease(Entry.of("/x/leased", "h:1"), Duration.ofSeconds(10));
      names("bind", "/x/é🙂", "h:1", "--weight", "2", "--meta", "k=\"line\nbreak\"");
      String exported = names("export", "/x").out();
      names("unbind", "/x/é🙂");
      Path file = dir.resolve("export.jsonl");
      Files.writeString(
          file, "\ufeff" + exported.replace("\n", "\r\n\r\n"), Charset.forName(encoding));

      assertThat(names("import", file.toString()))
          .isEqualTo(new Result(0, "imported 1 entry\n", ""));
      assertThat(names("export", "/x").out()).isEqualTo(exported).hasLineCount(1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"name\":\"/a\"}|the entry has no \"address\"",
        "{\"name\":\"/a\",\"address\":\"nowhere\"}|\"nowhere\" is not an address",
        "{\"name\":\"/a\",\"address\":\"h:1\",\"wieght\":2}|\"wieght\" is none of name",
        "{\"name\":\"/a\",\"address\":\"h:1\",\"weight\":1.5}|must be a whole number",
        "{\"name\":\"/a\",\"address\":\"h:1\",\"weight\":\"3\"}|without quotes, but is \"3\"",
        "{\"name\":\"/a\",\"name\":\"/b\",\"address\":\"h:1\"}|Duplicate field",
        "{\"name\":\"/a\",\"addr|the file ends in the middle of an entry",
        "[]|expected an object on each line"
      })
  void oneBadLineStopsTheWholeImport(String line, String reason) throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("bad.jsonl"), "{\"name\":\"/good\",\"address\":\"h:1\"}\n" + line);
    Result result = names("import", file.toString());

    assertThat(result.code()).isEqualTo(1);
    assertThat(result.err()).contains("bad.jsonl, line 2: ", reason).hasLineCount(1);
    assertThat(names("lookup", "/good").code()).isEqualTo(1);
  }

  @Test
  void anImportRefusesLinesThatDisagreeAndCountsARepeatOnce() throws IOException {
    String line = "{\"name\":\"/twice\",\"address\":\"h:1\"}\n";
    Path file = dir.resolve("twice.jsonl");
    Files.writeString(
        file, line + line + line.replace("/twice", "twice/").replace("}", ",\"weight\":2}"));
    assertThat(names("import", file.toString()).err())
        .contains("line 3: line 1 gives /twice -> h:1 another weight", "Nothing was imported");
    assertThat(names("lookup", "/twice").code()).isEqualTo(1);

    Files.writeString(file, line.repeat(10_001));
    assertThat(names("import", file.toString()).out()).isEqualTo("imported 1 entry\n");
  }

  @Test
  void anImportCountsTheAddressesThatTheRegistryHas() throws IOException {
    try (NameClient client = server.client()) {
      client.bindAll(
          IntStream.range(1, 10_000).mapToObj(port -> Entry.of("/full/b", "h:" + port)).toList());
      String line = "{\"name\":\"/full/%s\",\"address\":\"%s:1\"}\n";
      String fits = line.formatted("a", "h") + line.formatted("b", "h") + line.formatted("b", "z");
      Path file = Files.writeString(dir.resolve("full.jsonl"), fits + line.formatted("b", "y"));

      assertThat(names("import", file.toString()).err())
          .contains("line 4: /full/b may have 10000 addresses", "the registry has 9999");
      assertThat(client.lookup("/full/a")).isEmpty();
      assertThat(names("import", Files.writeString(file, fits).toString()).code()).isZero();
    }
  }

  @Test
  void statusSaysWhyASilentMemberCountsAsUnreachable() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Result result =
          writ("names", "status", "--timeout=1", "--server=127.0.0.1:" + silent.getLocalPort());

      assertThat(result.code()).isEqualTo(1);
      assertThat(result.err()).contains("DEADLINE_EXCEEDED", "no member answers");
    }
  }

  @Test
  void watchPrintsEachChangeAsItComes() throws InterruptedException {
    names("bind", "/w/a", "h:1");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Thread watch =
        new Thread(
            () ->
                Writ.run(
                    out,
                    new ByteArrayOutputStream(),
                    "names",
                    "watch",
                    "/w",
                    "--server",
                    server.target()));
    watch.start();
    patiently().until(() -> out.size() > 0);
    names("unbind", "/w/a");
    patiently().until(() -> out.toString(UTF_8).contains("unbound"));
    watch.interrupt();
    watch.join();

    assertThat(out.toString(UTF_8))
        .matches("\\d+ reset to 1 entries\n\\d+ present /w/a -> h:1\n\\d+ unbound /w/a -> h:1\n");
  }

  @Test
  void theDemoGoesOnAfterAServerIsKilledAndCleansUp() {
    Result demo = writ("demo");

    assertThat(demo.code()).as(demo.err()).isZero();
    assertThat(demo.out())
        .containsSubsequence(
            "from server A", "from server B", "Killing", "from server B", "No call failed");
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  private static Result daemon(String... args) {
    return writ(
        Stream.concat(
                Stream.of("name-server", "--data", dir.resolve("unused").toString()),
                Stream.of(args))
            .toArray(String[]::new));
  }

  private static Result names(String command, String... args) {
    return writ(
        Stream.concat(Stream.of("names", command, "--server", server.target()), Stream.of(args))
            .toArray(String[]::new));
  }
}
