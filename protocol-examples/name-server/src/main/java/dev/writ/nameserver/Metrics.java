package dev.writ.nameserver;

import dev.writ.micrometer.RpcGauges;
import dev.writ.micrometer.RpcObservations;
import dev.writ.names.protocol.MemberStatus.Role;
import dev.writ.nameserver.raft.Replica;
import dev.writ.nameserver.registry.Registry;
import dev.writ.rpc.Interceptor;
import dev.writ.server.RpcServer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler.IgnoredMeters;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The daemon's Prometheus metrics, and the HTTP server that gives them out. Thread-safe. */
final class Metrics implements AutoCloseable {
  /** OpenTelemetry's advice for RPC, after two more for look-ups, which are much quicker. */
  private static final double[] BUCKET_SECONDS = {
    0.0002, 0.001, 0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10
  };

  private final PrometheusMeterRegistry meters =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JvmGcMetrics collections = new JvmGcMetrics();
  private final HTTPServer http;

  Metrics(InetSocketAddress address, boolean insecure) throws IOException {
    String where = address.getHostString() + ":" + address.getPort();
    if (address.isUnresolved()) {
      throw new IOException("cannot find the host " + address.getHostString());
    } else if (!insecure && !address.getAddress().isLoopbackAddress()) {
      throw new IOException(
          "anyone who reaches "
              + where
              + " could read the metrics; pass --metrics-insecure to allow that");
    }
    try {
      http =
          HTTPServer.builder()
              .inetAddress(address.getAddress())
              .port(address.getPort())
              .registry(meters.getPrometheusRegistry())
              .buildAndStart();
    } catch (IOException e) {
      throw new IOException("cannot serve metrics on " + where + ": " + e.getMessage(), e);
    }
    meters.config().meterFilter(new Buckets());
    Stream.of(
            collections,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(meters));
  }

  int port() {
    return http.getPort();
  }

  Interceptor timer() {
    ObservationRegistry observations = ObservationRegistry.create();
    observations
        .observationConfig()
        .observationHandler(
            new DefaultMeterObservationHandler(meters, IgnoredMeters.LONG_TASK_TIMER));
    return RpcObservations.forServer(observations);
  }

  void watch(RpcServer server, Registry registry, Replica replica) {
    RpcGauges.of(server).bindTo(meters);
    gauge("writ.names.bound", "Names that have an address", registry::nameCount);
    gauge("writ.names.leases", "Leases that are held", registry::leaseCount);
    gauge(
        "writ.names.revision",
        "The revision that this member has applied",
        () -> registry.position().revision());
    gauge(
        "writ.names.leader",
        "1 if this member leads, and else 0",
        () -> replica.role() == Role.LEADER ? 1 : 0);
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder(name, value).description(description).register(meters);
  }

  @Override
  public void close() {
    http.close();
    collections.close();
    meters.close();
  }

  private static final class Buckets implements MeterFilter {
    @Override
    public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig config) {
      if (!id.getName().startsWith("rpc.")) {
        return config;
      }
      double[] nanos =
          DoubleStream.of(BUCKET_SECONDS).map(seconds -> Math.rint(seconds * 1e9)).toArray();
      return DistributionStatisticConfig.builder()
          .serviceLevelObjectives(nanos)
          .build()
          .merge(config);
    }
  }
}
