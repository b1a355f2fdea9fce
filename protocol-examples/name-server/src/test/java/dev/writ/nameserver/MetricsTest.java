package dev.writ.nameserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.client.RpcClient;
import dev.writ.names.NameClient;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
  @TempDir Path dir;

  @Test
  void prometheusSeesCallsNamesAndTheJvm() throws Exception {
    try (NameServer server = new NameServer(LocalRegistry.settings(dir, 0));
        RpcClient client = RpcClient.builder().build()) {
      int port =
          server.serveMetrics(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), /* insecure= */ false);
      server.start();
      try (NameClient names =
          NameClient.connect(server.listening().get(), client, Duration.ofSeconds(30))) {
        names.bind("/a", "h:1");
        names.lookup("/a");
      }

      try (InputStream page =
          URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
        assertThat(new String(page.readAllBytes(), UTF_8))
            .contains(
                "writ_names_bound 1.0",
                "writ_names_leader 1.0",
                "writ_server_connections{",
                "jvm_memory_used_bytes")
            .containsPattern(
                "rpc_server_call_duration_seconds_bucket\\{.*/lookup\",rpc_status_code=\"OK\".*le=\"\\+Inf\"} 1\n")
            .contains("le=\"0.005\"");
      }
    }
  }

  @Test
  void metricsStayOnLoopbackUnlessAsked() {
    assertThatThrownBy(
            () -> new Metrics(new InetSocketAddress("0.0.0.0", 0), /* insecure= */ false))
        .hasMessageEndingWith("pass --metrics-insecure to allow that");
  }
}
