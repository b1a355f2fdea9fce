package dev.writ.benchmarks.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Load;
import dev.writ.benchmarks.rpc.load.Loads;
import dev.writ.benchmarks.rpc.load.Meter;
import dev.writ.benchmarks.rpc.load.Payload;
import dev.writ.benchmarks.rpc.load.Samples;
import dev.writ.benchmarks.rpc.load.Shape;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shows that the benchmark works. It judges no speed. */
class RpcBenchmarkTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "writ",
        "writ-writables",
        "writ-nonblocking",
        "grpc",
        "thrift",
        "hadoop",
        "thrift-views",
        "sockets",
        "floor",
        "writ-unix",
        "grpc-unix",
        "thrift-unix",
        "rings"
      })
  void echoesEveryShape(String peer) throws Exception {
    Framework framework = Peers.named(peer).framework().get();
    Framework.Server server = framework.serve(Condition.PLAIN);
    try (Framework.Client client = framework.connect(server.port(), Condition.PLAIN)) {
      for (Payload payload : EnumSet.complementOf(EnumSet.of(Payload.MIB_1, Payload.MIB_32))) {
        Object request = payload.samples().get(0);
        assertThat(client.caller(payload.shape()).echo(request)).isEqualTo(request);
      }
    } finally {
      server.stop().close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"writ", "writ-writables", "grpc", "sockets"})
  void streamsThroughTheRelayUntilNoMoreIsWanted(String peer) throws Exception {
    Framework framework = Peers.named(peer).framework().get();
    Framework.Server server = framework.serve(Condition.LONG_LINK);
    try (DelayingRelay relay = new DelayingRelay(server.port(), Duration.ofMillis(2));
        Framework.Client client = framework.connect(relay.port(), Condition.LONG_LINK)) {
      for (Payload payload : Framework.STREAMED) {
        List<Object> items = new ArrayList<>();
        client.stream(payload, Loads.ENDLESS, item -> items.add(item) && items.size() < 40);

        Samples expected = new Samples(payload.samples(), 0);
        assertThat(items).hasSize(40).allMatch(item -> Objects.deepEquals(item, expected.next()));
      }
    } finally {
      server.stop().close();
    }
  }

  @Test
  void runsCellsBetweenJvmsAndWritesItsReport(@TempDir Path out) throws Exception {
    int status =
        RpcBenchmark.command()
            .execute(
                "--peers=writ",
                "--cells=lone,futures",
                "--runs=2",
                "--seconds=0.1",
                "--warm-up=0",
                "--jvm=-Xms64m",
                "--jvm=-XX:TieredStopAtLevel=1",
                "--out=" + out);

    assertThat(status).isZero();
    assertThat(out.resolve("results.tsv")).content().hasLineCount(5);
    assertThat(out.resolve("results.md")).content(UTF_8).contains("Small, 256 futures");
    var chart =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(out.resolve("results.svg").toFile());
    assertThat(chart.getDocumentElement().getTextContent()).contains("Small, 256 futures");
  }

  @Test
  void aWrongReplyFailsTheLoad() throws Exception {
    Object stale = Payload.SMALL.samples().get(0);
    Framework.Client client =
        new Framework.Client() {
          @Override
          public Framework.Caller caller(Shape shape) {
            return request -> stale;
          }

          @Override
          public void close() {}
        };
    Load.Loop loop = Loads.callers(1).prepare(Payload.SMALL, () -> client).get(0);

    assertThatThrownBy(() -> loop.run(new Meter())).hasMessageEndingWith("but got " + stale);
  }
}
