package dev.writ.nameserver;

import static dev.writ.nameserver.Mirror.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.client.RpcClient;
import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class DiscoveryTest {
  public interface Who {
    String who();
  }

  @TempDir Path dir;

  private final RpcClient client = RpcClient.builder().build();
  private LocalRegistry registry;
  private NameClient names;
  private Who proxy;

  @BeforeEach
  void start() throws Exception {
    registry = new LocalRegistry(dir.resolve("data"));
    names = registry.client();
    proxy = client.proxy(Who.class, "names://" + registry.target() + "/服务/who");
  }

  @AfterEach
  void stop() {
    client.close();
    names.close();
    registry.close();
  }

  @Test
  void callsFollowTheServersAndOutliveTheRegistry() throws Exception {
    try (RpcServer a = announced(() -> "a")) {
      assertThat(answers()).containsExactly("a");
      try (RpcServer b = announced(() -> "b")) {
        patiently().until(() -> answers().equals(Set.of("a", "b")));

        registry.close();
        assertThat(answers()).containsExactlyInAnyOrder("a", "b");

        registry.start(dir.resolve("wiped"));
        patiently()
            .until(
                () -> {
                  assertThat(answers()).containsExactlyInAnyOrder("a", "b");
                  return names.lookup("/服务/who").size() == 2;
                });
      }
      assertThat(answers()).containsExactly("a");
    }
  }

  @Test
  void closingAServerWithdrawsItsNameBeforeItDrains() throws Exception {
    CountDownLatch running = new CountDownLatch(1);
    CompletableFuture<String> answer = new CompletableFuture<>();
    RpcServer server =
        announced(
            () -> {
              running.countDown();
              return answer.join();
            });
    CompletableFuture<String> call =
        CompletableFuture.supplyAsync(proxy::who, task -> new Thread(task).start());
    running.await();
    Thread closing = new Thread(server::close);
    closing.start();

    patiently().until(() -> names.lookup("/服务/who").isEmpty());
    answer.complete("finished");
    assertThat(call.join()).isEqualTo("finished");
    closing.join();
  }

  @Test
  void aHadoopAddressIsSkippedForItsWire() throws IOException {
    names.bind(Entry.of("/服务/who", "hadoop://127.0.0.1:1"));
    patiently()
        .untilAsserted(
            () ->
                assertThatThrownBy(proxy::who)
                    .hasMessageContaining("\"hadoop://127.0.0.1:1\" is on Hadoop's wire"));

    try (RpcServer a = announced(() -> "a")) {
      patiently().ignoreExceptions().until(() -> answers().equals(Set.of("a")));
    }
  }

  @Test
  void aTargetWithoutAPathIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.proxy(Who.class, "names://" + registry.target()))
        .withMessageContaining("must look like names://host:port[,host:port]/path");
  }

  private RpcServer announced(Who handler) throws IOException {
    RpcServer server = RpcServer.builder().bind("127.0.0.1", 0).serve(Who.class, handler).start();
    names.announce("/服务/who", server);
    return server;
  }

  private Set<String> answers() {
    return Stream.generate(proxy::who).limit(100).collect(Collectors.toSet());
  }
}
