package dev.writ.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.writ.io.Codec;
import dev.writ.io.Text;
import dev.writ.io.Writable;
import dev.writ.rpc.Added;
import dev.writ.rpc.CallContext;
import dev.writ.rpc.Catalog;
import dev.writ.rpc.Protocol;
import dev.writ.rpc.Streams;
import dev.writ.server.RpcServer;
import dev.writ.testkit.LocalServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("ArrayRecordComponent")
@Isolated("replaces System.in")
class RemoteCommandTest {
  enum Color {
    RED,
    GREEN
  }

  sealed interface Shape {}

  record Circle(double radius) implements Shape {}

  record Group(List<Shape> parts) implements Shape {}

  enum Point implements Shape {
    ORIGIN
  }

  record Page<T>(T[] items, Optional<String> next, @Added int total, @Added List<Long> marks) {}

  record Scalars(
      boolean z,
      byte b,
      short s,
      char c,
      long j,
      float f,
      Double d,
      Instant at,
      Duration took,
      UUID id,
      ByteBuffer buffer,
      byte[] bytes) {}

  public static final class Account implements Writable {
    private Text owner = new Text();
    private long balance;

    @Override
    public void write(DataOutput out) throws IOException {
      owner.write(out);
      out.writeLong(balance);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      owner = new Text(Text.readString(in));
      balance = in.readLong();
    }
  }

  static final class Decimals implements Codec<BigDecimal> {
    @Override
    public void write(BigDecimal value, DataOutput out) throws IOException {
      out.writeUTF(value.toString());
    }

    @Override
    public BigDecimal read(DataInput in) throws IOException {
      return new BigDecimal(in.readUTF());
    }
  }

  /** Each method returns its argument. */
  @Protocol(name = "test.Echo", version = 4)
  interface Echo {
    Text text(Text value);

    int number(int value);

    Scalars scalars(Scalars value);

    Shape shape(Shape value);

    Page<Color> page(Page<Color> value);

    Map<Integer, Set<Circle>> byNumber(Map<Integer, Set<Circle>> value);

    Map<Circle, int[][]> byRecord(Map<Circle, int[][]> value);

    Writable any(Writable value);

    Account account(Account value);

    BigDecimal decimal(BigDecimal value);
  }

  interface Desk {
    default String pick(int value) {
      return "int";
    }

    default String pick(long value) {
      return "long";
    }

    default String pick(Circle value) {
      return "circle";
    }

    default String pick(Group value) {
      return "group";
    }

    default CompletableFuture<String> meta() {
      return CompletableFuture.completedFuture(CallContext.current().metadata().get("key"));
    }

    default void nothing() {}

    default void fail(String message) {
      throw new IllegalArgumentException(message);
    }

    default CompletableFuture<Void> never() {
      return new CompletableFuture<>();
    }

    default Flow.Publisher<Long> scale(Flow.Publisher<Long> items, int factor) {
      return Streams.produce(
          out -> {
            for (Iterator<Long> each = Streams.consume(items).iterator(); each.hasNext(); ) {
              out.emit(each.next() * factor);
            }
          });
    }
  }

  interface Bank {
    long versionID = 7;

    Account richer(Account account, long amount);
  }

  @RegisterExtension
  static final LocalServer SERVER =
      LocalServer.of(
          server ->
              server
                  .codec(BigDecimal.class, new Decimals())
                  .serve(
                      Echo.class,
                      (Echo)
                          Proxy.newProxyInstance(
                              Echo.class.getClassLoader(),
                              new Class<?>[] {Echo.class},
                              (proxy, method, given) -> given[0]))
                  .serve(Desk.class, new Desk() {})
                  .serve(
                      Bank.class,
                      (account, amount) -> {
                        account.balance += amount;
                        return account;
                      }));

  private final InputStream stdin = System.in;

  private record Result(int code, String out, String err) {}

  @AfterEach
  void restoreInput() {
    System.setIn(stdin);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text     | "挨拶 😀"
          text     | null
          text     | "\\u001B[2J\\u009b\\u202e\\n\\u007f\\udb40\\udc01"
          number   | -2147483648
          shape    | {"Group":{"parts":[{"Circle":{"radius":-0.0}},{"Point":"ORIGIN"},null]}}
          page     | {"items":["GREEN",null],"next":"n","total":3,"marks":[9007199254740993]}
          byNumber | {"-1":[{"radius":"NaN"},{"radius":1.5}],"2":[]}
          byRecord | [[{"radius":1.0},[[1,2],[]]],[null,null]]
          any      | {"VLongWritable":5}
          any      | {"NullWritable":{}}
          any      | {"BytesWritable":"AAH/"}
          any      | {"MD5Hash":"00112233445566778899aabbccddeeff"}
          any      | {"MapWritable":[[{"Text":"k"},{"DoubleWritable":0.25}]]}
          any      | {"ObjectWritable":{"int":4}}
          any      | {"ObjectWritable":{"String[]":["a"]}}
          any      | {"ArrayPrimitiveWritable":{"long[]":[1,2]}}
          account  | {"owner":"Ada","balance":12}
          scalars  | {"z":true,"b":-1,"s":2,"c":"é","j":3,"f":0.1,"d":null,"at":"2030-01-31T12:00:00.500Z","took":"PT1.5S","id":"00000000-0000-0001-0000-000000000002","buffer":"AQI=","bytes":""}
          """)
  void valuesComeBackAsTheyWereWritten(String method, String json) {
    assertThat(call("Echo." + method, json)).isEqualTo(new Result(0, json + "\n", ""));
    assertThat(call(Echo.class.getName() + "." + method, json, "-cp", ".", "--codec", decimals()))
        .as("with the interface itself")
        .isEqualTo(new Result(0, json + "\n", ""));
  }

  private static String decimals() {
    return "java.math.BigDecimal=" + Decimals.class.getName();
  }

  @Test
  void argumentsMayBeWordsOrFilesAndLeaveOutWhatIsOptional(@TempDir Path dir) throws IOException {
    Path file = Files.writeString(dir.resolve("page.json"), "\uFEFF{\r\n \"items\": []\r\n}\r\n");

    assertThat(call("test.Echo@4.page", "@" + file).out())
        .isEqualTo("{\"items\":[],\"next\":null,\"total\":0,\"marks\":[]}\n");
    assertThat(call("Echo.text", "12 plain words").out()).isEqualTo("\"12 plain words\"\n");
    assertThat(call("Echo.decimal", "1.10", "--codec", decimals()).out()).isEqualTo("1.10\n");
    assertThat(call("Desk.meta", "--meta", "key=a=b").out()).isEqualTo("\"a=b\"\n");
    assertThat(call("Desk.nothing")).isEqualTo(new Result(0, "", ""));
  }

  @Test
  void overloadsAreChosenByTheArgumentsOrByTheirTypes() {
    assertThat(call("Desk.pick", "5000000000").out()).isEqualTo("\"long\"\n");
    assertThat(call("Desk.pick", "{\"radius\":1}").out()).isEqualTo("\"circle\"\n");
    assertThat(call("Desk.pick", "{\"parts\":[]}").out()).isEqualTo("\"group\"\n");
    assertThat(call("Desk.pick(int)", "1").out()).isEqualTo("\"int\"\n");
    assertThat(call("Desk.pick( long value )", "1").out()).isEqualTo("\"long\"\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Desk.pick     | 1                 | 2 | the arguments fit several of pick(Circle), pick(Group), pick(int), pick(long). Name one
          Desk.nothing  | 1                 | 2 | 1 argument does not fit nothing().
          Desk.pick(X)  | 1                 | 1 | there is no method Desk.pick(X). There are pick(Circle),
          Dask.pick     | 1                 | 1 | the server has no protocol Dask. It has test.Echo@4,
          pick          | 1                 | 2 | "pick" is not of the form Protocol.method.
          Echo.number   | 2147483648        | 2 | argument 1: expected a whole number in the range of int, but found 2147483648
          Echo.number   | 1.5               | 2 | but found 1.5
          Echo.number   | 1e999999999       | 2 | but found 1e999999999
          Echo.number   | null              | 2 | but found null
          Echo.text     | 12                | 2 | expected a string in double quotes, but found 12
          Echo.text     | @absent.json      | 1 | absent.json: no such file
          Echo.page     | {"items":[        | 2 | argument 1 is not JSON at line 1, column 11:
          Echo.page     | {}                | 2 | argument 1: "items" is missing
          Echo.page     | {"item":[]}       | 2 | argument 1: there is no "item", only [items, next, total, marks]
          Echo.page     | {"items":["red"]} | 2 | argument 1.items[0]: expected one of RED, GREEN, but found "red"
          Echo.shape    | {"radius":1}      | 2 | where TYPE is one of Circle, Group, Point
          Echo.byNumber | {"1":[],"1.0":[]} | 2 | argument 1: two keys are equal
          Echo.decimal  | 1                 | 2 | Give --classpath and --codec java.math.BigDecimal=CLASS.
          Desk.fail     | "a\\u001b[0m\\nb" | 1 | Desk.fail threw java.lang.IllegalArgumentException: a\\u001b[0m\\u000ab
          Desk.never    | --timeout=0.5     | 1 | Allow more time with --timeout.
          """)
  void aMistakeIsOneLineThatSaysWhatIsWrong(
      String method, String argument, int code, String message) {
    Result result = call(method, argument);

    assertThat(result.err()).startsWith("writ: ").contains(message).hasLineCount(1);
    assertThat(result.code()).isEqualTo(code);
    assertThat(result.out()).isEmpty();
  }

  @Test
  void streamsFlowBothWaysBeforeEitherEnds() throws Exception {
    PipedOutputStream keyboard = new PipedOutputStream();
    System.setIn(new PipedInputStream(keyboard));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    CompletableFuture<Integer> exit =
        CompletableFuture.supplyAsync(
            () -> Writ.run(out, out, "call", SERVER.target(), "Desk.scale", "10"));

    keyboard.write("1\n".getBytes(UTF_8));
    keyboard.flush();
    await().untilAsserted(() -> assertThat(out.toString(UTF_8)).isEqualTo("10\n"));
    keyboard.write("2 3".getBytes(UTF_8));
    keyboard.close();

    assertThat(exit.get()).isZero();
    assertThat(out.toString(UTF_8)).isEqualTo("10\n20\n30\n");
  }

  @Test
  void aBadItemFailsTheStreamInsteadOfEndingIt() {
    System.setIn(new ByteArrayInputStream("\uFEFF1\r\ntrue\r\n".getBytes(UTF_8)));

    Result result = call("Desk.scale", "2");

    assertThat(result.code()).isEqualTo(2);
    assertThat(result.err())
        .isEqualTo("writ: item 2: expected a whole number in the range of long, but found true\n");
  }

  @Test
  void hadoopsWireNeedsTheInterface() {
    String target = "hadoop://" + SERVER.target();

    assertThat(
            writ(
                "call",
                "-cp",
                ".",
                target,
                Bank.class.getName() + ".richer",
                "{\"balance\":1}",
                "2"))
        .isEqualTo(new Result(0, "{\"owner\":\"\",\"balance\":3}\n", ""));
    assertThat(writ("call", target, "Bank.richer", "{}", "2").err()).contains("--classpath");
  }

  @Test
  void theClassPathBringsHandWrittenWritables(@TempDir Path dir) throws Exception {
    Path source =
        Files.writeString(
            dir.resolve("Till.java"),
            """
            package shop;
            public interface Till {
              Coin flip(Coin coin);
              class Coin implements dev.writ.io.Writable {
                int cents;
                public void write(java.io.DataOutput out) throws java.io.IOException { out.writeInt(cents); }
                public void readFields(java.io.DataInput in) throws java.io.IOException { cents = in.readInt(); }
              }
            }
            """);
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(System.out, System.err, "-proc:none", "-d", dir.toString(), source.toString());
    try (URLClassLoader loader = new URLClassLoader(new URL[] {dir.toUri().toURL()});
        RpcServer server = echoing(loader.loadClass("shop.Till"))) {
      assertThat(writ("call", server.target(), "Till.flip", "{\"cents\":5}").err())
          .isEqualTo(
              "writ: the class shop.Till$Coin is needed. Add its jar or folder to --classpath.\n");
      assertThat(
              writ(
                  "call",
                  "--classpath",
                  dir.toString(),
                  server.target(),
                  "Till.flip",
                  "{\"cents\":5}"))
          .isEqualTo(new Result(0, "{\"cents\":5}\n", ""));
    }
  }

  private static <T> RpcServer echoing(Class<T> protocol) throws IOException {
    Object echo =
        Proxy.newProxyInstance(
            protocol.getClassLoader(),
            new Class<?>[] {protocol},
            (proxy, method, given) -> given[0]);
    return RpcServer.builder().serve(protocol, protocol.cast(echo)).start();
  }

  @Test
  void describeShowsProtocolsAndKeepsAServersTextHarmless() throws IOException {
    assertThat(writ("describe", SERVER.target()).out())
        .contains(
            "protocol test.Echo version 4",
            "  Stream<Long> scale(Stream<Long>, int);",
            "protocol writ.Health");
    assertThat(writ("describe", SERVER.target(), "Bank").out())
        .startsWith("protocol " + Bank.class.getName() + " version 7 {")
        .doesNotContain("Echo");

    List<String> odd =
        List.of("// \033[2J\nprotocol \"a\033[2J\" version 1 { void \"b;\u202e\"(); }");
    try (RpcServer server = RpcServer.builder().serve(Catalog.class, () -> odd).start()) {
      assertThat(writ("describe", server.target()).out())
          .isEqualTo("protocol \"a\\u001b[2J\" version 1 {\n  void \"b;\\u202e\"();\n}\n");
      assertThat(writ("call", server.target(), "x.y").err()).contains("It has a\\u001b[2J@1.");
    }
  }

  @Test
  void healthExitsWithZeroOnlyWhileServing() throws Exception {
    String target;
    ByteArrayOutputStream watched = new ByteArrayOutputStream();
    CompletableFuture<Integer> watch;
    try (RpcServer server = RpcServer.builder().start()) {
      target = server.target();
      assertThat(writ("health", target)).isEqualTo(new Result(0, "SERVING\n", ""));
      watch =
          CompletableFuture.supplyAsync(
              () -> Writ.run(watched, watched, "health", "--watch", target));
      await().until(() -> watched.size() > 0);
      server.setServing(false);
      assertThat(writ("health", target)).isEqualTo(new Result(1, "NOT_SERVING\n", ""));
    }

    assertThat(watch.get()).isOne();
    assertThat(watched.toString(UTF_8)).isEqualTo("SERVING\nNOT_SERVING\n");
    assertThat(writ("health", target).err())
        .endsWith("Check the target, or wait for the server with --wait.\n");
  }

  @Test
  void aClientThatAsksForTlsDoesNotDoWithout() {
    Result result = writ("health", "--tls", SERVER.target());

    assertThat(result.code()).isOne();
    assertThat(result.err()).contains("TLS").hasLineCount(1);
  }

  @Test
  void completionKnowsEveryCommand() {
    assertThat(writ("completion").out())
        .contains("_picocli_writ_names_lookup", "--classpath", "--watch");
  }

  private static Result call(String... rest) {
    return writ(
        Stream.concat(Stream.of("call", SERVER.target()), Stream.of(rest)).toArray(String[]::new));
  }

  private static Result writ(String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int code = Writ.run(out, err, args);
    return new Result(code, out.toString(UTF_8), err.toString(UTF_8));
  }
}
