package dev.writ.command.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.command.Result;
import dev.writ.io.Text;
import dev.writ.rpc.CallContext;
import dev.writ.testkit.LocalServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallCommandTest {
  record Circle(double radius) {}

  record Group(List<Circle> parts) {}

  interface Desk {
    default String pick(int value) {
      return "int";
    }

    default String pick(long value) {
      return "long";
    }

    default String label(int value) {
      return "int";
    }

    default String label(String value) {
      return "string";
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
  }

  interface Bank {
    long versionID = 7;

    Text statement(Text owner, long amount);
  }

  @RegisterExtension
  static final LocalServer SERVER =
      LocalServer.of(
          server ->
              server
                  .serve(Desk.class, new Desk() {})
                  .serve(Bank.class, (owner, amount) -> new Text(owner + ": " + amount)));

  @Test
  void metadataIsSentAndVoidPrintsNothing() {
    assertThat(call("Desk.meta", "--meta", "key=a=b").out()).isEqualTo("\"a=b\"\n");
    assertThat(call("Desk.nothing")).isEqualTo(new Result(0, "", ""));
  }

  @Test
  void overloadsAreChosenByTheArgumentsOrByTheirTypes() {
    assertThat(call("Desk.pick", "5000000000").out()).isEqualTo("\"long\"\n");
    assertThat(call("Desk.pick", "{\"radius\":1}").out()).isEqualTo("\"circle\"\n");
    assertThat(call("Desk.pick", "{\"parts\":[]}").out()).isEqualTo("\"group\"\n");
    assertThat(call("Desk.label", "12").out()).isEqualTo("\"int\"\n");
    assertThat(call("Desk.label(String)", "12").out()).isEqualTo("\"string\"\n");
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
          Desk.nothing  | 1                 | 2 | nothing() cannot be called with 1 argument.
          Desk.pick(X)  | 1                 | 1 | there is no method Desk.pick(X). There are pick(Circle),
          Dask.pick     | 1                 | 1 | the server has no protocol Dask. It has dev.writ.command.
          pick          | 1                 | 2 | "pick" is not of the form Protocol.method.
          Desk.fail     | "a\\u001b[0m\\nb" | 1 | Desk.fail threw java.lang.IllegalArgumentException: a\\u001b[0m\\u000ab
          Desk.never    | --timeout=0.5     | 1 | Allow more time with --timeout.
          """)
  void aMistakeIsOneLineThatSaysWhatIsWrong(
      String method, String argument, int code, String message) {
    call(method, argument).assertFailedInOneLine(code, message);
  }

  @Test
  void hadoopsWireNeedsTheInterface() {
    String target = "hadoop://" + SERVER.target();

    assertThat(Result.call(target, "-cp", ".", Bank.class.getName() + ".statement", "Ada", "2"))
        .isEqualTo(new Result(0, "\"Ada: 2\"\n", ""));
    assertThat(Result.call(target, "-cp", ".", "Bank.statement", "Ada", "2"))
        .isEqualTo(
            new Result(
                2,
                "",
                "writ: Hadoop's wire has no descriptions, and --classpath has no interface Bank. Give its jar and its full name or, for a Writ server, leave out hadoop://.\n"));
  }

  private static Result call(String... rest) {
    return Result.call(SERVER.target(), rest);
  }
}
