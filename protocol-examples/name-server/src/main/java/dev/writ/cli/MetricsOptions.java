package dev.writ.cli;

import com.google.common.net.HostAndPort;
import dev.writ.nameserver.NameServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import picocli.CommandLine.Option;

/** The daemon's options for Prometheus. */
final class MetricsOptions {
  @Option(
      names = "--metrics-port",
      required = true,
      paramLabel = "PORT",
      description = "Serve /metrics over HTTP on this port; 0 picks a free one.")
  int port;

  @Option(
      names = "--metrics-host",
      paramLabel = "HOST",
      description = "The address for it. Default: 127.0.0.1, whatever --host is.")
  String host = "127.0.0.1";

  @Option(
      names = "--metrics-insecure",
      description = "Allow an address other than loopback, where anyone may read the metrics.")
  boolean insecure;

  /** Returns the URL. */
  String serve(NameServer server) throws IOException {
    if (port < 0 || port > 65535) {
      throw new IllegalArgumentException("--metrics-port must be from 0 to 65535, but was " + port);
    }
    int bound = server.serveMetrics(new InetSocketAddress(host, port), insecure);
    return "http://" + HostAndPort.fromParts(host, bound) + "/metrics";
  }
}
