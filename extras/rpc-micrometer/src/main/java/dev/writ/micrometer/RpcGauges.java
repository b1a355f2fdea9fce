package dev.writ.micrometer;

import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.stream.Stream;

/**
 * Gauges of connections, queues and buffers. They are read when they are published, and do not keep
 * the client or server from being collected.
 *
 * <pre>{@code
 * RpcGauges.of(server).bindTo(meterRegistry);
 * }</pre>
 */
public final class RpcGauges {
  private RpcGauges() {}

  /** The meters {@code writ.server.*}, tagged with the server's target. */
  public static MeterBinder of(RpcServer server) {
    Tags tags = Tags.of("server", server.target());
    return registry -> {
      Stream.of(
              Gauge.builder("writ.server.connections", server, s -> s.load().connections())
                  .description("Open connections"),
              Gauge.builder(
                      "writ.server.connections.shared", server, s -> s.load().sharedConnections())
                  .description("Connections that use shared memory"),
              Gauge.builder("writ.server.calls", server, s -> s.load().calls())
                  .description("Calls that are queued or running"),
              Gauge.builder("writ.server.calls.queued", server, s -> s.load().queuedCalls())
                  .description("Calls that wait for a handler thread"),
              Gauge.builder("writ.server.buffered", server, s -> s.load().bufferedBytes())
                  .description("Requests and unsent replies")
                  .baseUnit("bytes"))
          .forEach(gauge -> gauge.tags(tags).register(registry));
      FunctionCounter.builder("writ.server.calls.refused", server, s -> s.load().refusedCalls())
          .description("Calls that were turned away for load or size, or that expired in the queue")
          .tags(tags)
          .register(registry);
    };
  }

  /** The meters {@code writ.client.*}, tagged with a name that tells this client from others. */
  public static MeterBinder of(RpcClient client, String name) {
    Tags tags = Tags.of("client", name);
    return registry ->
        Stream.of(
                Gauge.builder("writ.client.connections", client, c -> c.load().connections())
                    .description("Open connections"),
                Gauge.builder(
                        "writ.client.connections.shared", client, c -> c.load().sharedConnections())
                    .description("Connections that use shared memory"),
                Gauge.builder("writ.client.calls", client, c -> c.load().calls())
                    .description("Calls under way"),
                Gauge.builder("writ.client.buffered", client, c -> c.load().bufferedBytes())
                    .description("Arguments of calls under way")
                    .baseUnit("bytes"))
            .forEach(gauge -> gauge.tags(tags).register(registry));
  }
}
