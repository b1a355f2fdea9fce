package dev.writ.tests;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.writ.rpc.AtMostOnce;
import dev.writ.rpc.Idempotent;
import dev.writ.rpc.Local;
import dev.writ.server.RpcServer;
import java.io.File;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What cannot be a protocol is refused at once, with the place and the remedy. */
@SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // They are only there to be refused.
class DeclarationErrorsTest {
  private static final String REMEDY =
      " cannot be sent. It names a file on one machine. Send the content, or the path as a String.";

  @RegisterExtension final Loopback rpc = new Loopback();

  private <T> void assertRefused(Class<T> protocol, T implementation, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> rpc.client().proxy(protocol, "127.0.0.1:1"))
        .withMessage(message);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RpcServer.builder().serve(protocol, implementation).start())
        .withMessage(message);
  }

  @Test
  void aClass() {
    assertRefused(
        String.class,
        "",
        "java.lang.String is not an interface. Pass the interface that it implements.");
  }

  @Test
  void anUnsendableParameterAfterAStream() {
    interface Files {
      void put(Flow.Publisher<String> lines, int mode, File file);
    }
    assertRefused(
        Files.class, (lines, mode, file) -> {}, "Files.put, parameter 3: java.io.File" + REMEDY);
  }

  @Test
  void anUnsendableResult() {
    interface Folder {
      CompletableFuture<List<File>> list();
    }
    assertRefused(Folder.class, () -> null, "Folder.list, result: java.io.File" + REMEDY);
  }

  record Hidden(int number) {}

  public interface Shown {
    Hidden one();

    Hidden[] all();

    List<Hidden> listed(Hidden first);
  }

  @Test
  void aResultThatTheProxyOfAPublicInterfaceCouldNotReturn() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> rpc.client().proxy(Shown.class, "127.0.0.1:1"))
        .withMessage(
            "Shown is public, so its proxy can return only public classes. Make %1$s and %1$s[] public.",
            Hidden.class.getName());
  }

  record Upload(File file, String name, File backup) {}

  @Test
  void oneRefusalListsEveryOffenderAndEachFieldOnce() {
    interface Store {
      File put(Upload upload, File folder);

      default void putAll(List<Upload> uploads) {}

      @Idempotent
      @AtMostOnce
      default void clear() {}
    }
    assertRefused(
        Store.class,
        (upload, folder) -> folder,
        String.join(
            "\n  ",
            "Store has 5 problems:",
            "Store.clear: @Idempotent and @AtMostOnce exclude each other. Keep one.",
            "Store.put, parameter 1: in Upload.file, java.io.File" + REMEDY,
            "Store.put, parameter 1: in Upload.backup, java.io.File" + REMEDY,
            "Store.put, parameter 2: java.io.File" + REMEDY,
            "Store.put, result: java.io.File" + REMEDY));

    interface Shelf {
      File get();

      default void put(File file) {}
    }
    assertRefused(
        Shelf.class,
        () -> null,
        "Shelf has 2 problems:\n  Shelf.get, result: java.io.File%s\n  Shelf.put, parameter 1: java.io.File%s"
            .formatted(REMEDY, REMEDY));
  }

  @Test
  void twoStreams() {
    interface Zip {
      void zip(Flow.Publisher<String> left, Flow.Publisher<String> right);
    }
    assertRefused(
        Zip.class,
        (left, right) -> {},
        "Zip.zip, parameter 2: a method can take only one stream. Merge them into a stream of a sealed interface.");
  }

  @Test
  void localWithoutABody() {
    interface Helper {
      @Local
      void help();
    }
    assertRefused(
        Helper.class,
        () -> {},
        "Helper.help: @Local needs a body to run. Make it a default method.");
  }

  @Test
  void twoRulesForResending() {
    interface Bank {
      @Idempotent
      @AtMostOnce
      void pay();
    }
    assertRefused(
        Bank.class,
        () -> {},
        "Bank.pay: @Idempotent and @AtMostOnce exclude each other. Keep one.");
  }

  @Test
  void atMostOnceOnAStream() {
    interface Bank {
      @AtMostOnce
      Flow.Publisher<String> pay();
    }
    assertRefused(
        Bank.class,
        () -> null,
        "Bank.pay: @AtMostOnce cannot remember a stream. Remove it; unmarked calls never run twice.");
  }
}
