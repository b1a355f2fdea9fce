package dev.writ.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.writ.client.RpcClient;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Protocol;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import dev.writ.rpc.Streams;
import dev.writ.server.RpcServer;
import io.micrometer.core.instrument.LongTaskTimer;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RpcObservationsTest {
  @Protocol(name = "shop")
  interface Shop {
    int price(String item) throws IOException;

    CompletableFuture<String> order();

    Flow.Publisher<Integer> prices(String item);

    InputStream catalogue(boolean sound) throws IOException;
  }

  private final class Handler implements Shop {
    @Override
    public int price(String item) throws IOException {
      return switch (item) {
        case "missing" -> throw new IOException("sold out");
        case "refused" -> throw RpcException.refuse(Status.PERMISSION_DENIED, "members only");
        case "nested" -> throw new RpcException(Status.UNAVAILABLE, Outcome.UNKNOWN, "down", null);
        case "pair" -> 2 * shop.price("one");
        default -> 3;
      };
    }

    @Override
    public InputStream catalogue(boolean sound) throws IOException {
      InputStream content = InputStream.nullInputStream();
      if (!sound) {
        content.close();
      }
      return content;
    }

    @Override
    public CompletableFuture<String> order() {
      return delivery;
    }

    @Override
    public Flow.Publisher<Integer> prices(String item) {
      return Streams.produce(
          out -> {
            out.emit(shop.price(item));
            delivery.get();
          });
    }
  }

  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final List<SpanData> spans = new CopyOnWriteArrayList<>();
  private final CompletableFuture<String> delivery = new CompletableFuture<>();
  private RpcServer server;
  private RpcClient client;
  private Shop shop;

  @BeforeEach
  void start() throws IOException {
    Tracer otel =
        SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(new Recorder()))
            .build()
            .get("test");
    OtelTracer tracer = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {});
    OtelPropagator propagator =
        new OtelPropagator(
            ContextPropagators.create(W3CTraceContextPropagator.getInstance()), otel);
    ObservationRegistry registry = ObservationRegistry.create();
    registry
        .observationConfig()
        .observationHandler(new DefaultMeterObservationHandler(meters))
        .observationHandler(
            new FirstMatchingCompositeObservationHandler(
                new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                new PropagatingReceiverTracingObservationHandler<>(tracer, propagator)));
    server =
        RpcServer.builder()
            .serve(Shop.class, new Handler())
            .intercept(RpcObservations.forServer(registry))
            .start();
    client = RpcClient.builder().intercept(RpcObservations.forClient(registry)).build();
    shop = client.proxy(Shop.class, server.target());
  }

  @AfterEach
  void stop() {
    delivery.complete("over");
    client.close();
    server.close();
  }

  @ParameterizedTest
  @CsvSource({
    "one, OK, none",
    "missing, APPLICATION_ERROR, java.io.IOException",
    "refused, PERMISSION_DENIED, PERMISSION_DENIED",
    "nested, APPLICATION_ERROR, dev.writ.rpc.RpcException"
  })
  void bothSidesAgreeOnHowACallEnded(String item, String status, String errorType) {
    var unused = catchThrowable(() -> shop.price(item));

    assertThat(ended("server", "price", status).getId().getTag("error.type")).isEqualTo(errorType);
    Timer timer = ended("client", "price", status);
    assertThat(timer.getId().getTag("error.type")).isEqualTo(errorType);
    assertThat(timer.getId().getTag("server.address") + ":" + timer.getId().getTag("server.port"))
        .isEqualTo(server.target());
  }

  @Test
  void aTraceRunsThroughNestedCalls() throws IOException {
    assertThat(shop.price("pair")).isEqualTo(6);

    assertOneChainOf("shop/price", "shop/price");
  }

  @Test
  void aTraceReachesTheThreadOfAProducer() {
    delivery.complete("now");

    assertThat(Streams.consume(shop.prices("one")).toList()).containsExactly(3);

    assertOneChainOf("shop/prices", "shop/price");
  }

  private void assertOneChainOf(String outer, String inner) {
    await().until(() -> spans.size() == 4);
    SpanData span =
        spans.stream()
            .filter(any -> !any.getParentSpanContext().isValid())
            .findFirst()
            .orElseThrow();
    List<String> chain = new ArrayList<>();
    while (span != null) {
      chain.add(span.getKind() + " " + span.getName());
      String id = span.getSpanId();
      span =
          spans.stream().filter(any -> any.getParentSpanId().equals(id)).findFirst().orElse(null);
    }
    assertThat(chain)
        .containsExactly(
            SpanKind.CLIENT + " " + outer, "SERVER " + outer, "CLIENT " + inner, "SERVER " + inner);
  }

  @Test
  void futuresAndStreamsAreTimedToTheirEnd() {
    CompletableFuture<String> order = shop.order();
    Iterator<Integer> prices = Streams.consume(shop.prices("one")).iterator();
    prices.next();
    await().until(() -> active() == 4);
    assertThat(meters.find("rpc.server.call.duration").tag("rpc.method", "shop/prices").timer())
        .isNull();

    delivery.complete("here");

    assertThat(order.join()).isEqualTo("here");
    assertThat(prices.hasNext()).isFalse();
    for (String side : List.of("client", "server")) {
      assertThat(ended(side, "order", "OK").count()).isOne();
      assertThat(ended(side, "prices", "OK").count()).isOne();
    }
  }

  @Test
  void anInputStreamIsTimedUntilItsReadingEnds() throws IOException {
    assertThat(shop.catalogue(true).read()).isEqualTo(-1);
    assertThat(catchThrowable(shop.catalogue(false)::read)).isInstanceOf(IOException.class);
    shop.catalogue(true).close();

    for (String status : List.of("OK", "APPLICATION_ERROR", "CANCELLED")) {
      assertThat(ended("client", "catalogue", status).count()).isOne();
    }
  }

  @Test
  void whatIsCancelledOrDroppedEndsToo() {
    CompletableFuture<String> order = shop.order();
    try (Stream<Integer> prices = Streams.consume(shop.prices("one"))) {
      prices.iterator().next();
      await().until(() -> active() == 4);
    }
    order.cancel(false);
    for (String side : List.of("client", "server")) {
      assertThat(ended(side, "order", "CANCELLED").count()).isOne();
      assertThat(ended(side, "prices", "CANCELLED").count()).isOne();
    }

    shop.prices("never subscribed to");
    await()
        .until(
            () -> {
              System.gc();
              return active() == 0;
            });
  }

  @Test
  void aCallOnHadoopsWireIsTimedOnBothSides() throws IOException {
    assertThat(client.proxy(Shop.class, "hadoop://" + server.target()).price("one")).isEqualTo(3);

    assertThat(ended("client", "price", "OK").count()).isOne();
    assertThat(ended("server", "price", "OK").count()).isOne();
  }

  @Test
  void gaugesFollowConnectionsAndCalls() {
    RpcGauges.of(server).bindTo(meters);
    RpcGauges.of(client, "main").bindTo(meters);
    assertThat(gauge("writ.server.connections")).isZero();

    CompletableFuture<String> order = shop.order();

    await().until(() -> gauge("writ.server.calls") == 1 && gauge("writ.server.calls.queued") == 0);
    assertThat(gauge("writ.server.connections"))
        .isEqualTo(gauge("writ.client.connections"))
        .isOne();
    assertThat(gauge("writ.client.calls")).isOne();
    order.cancel(false);
    await().until(() -> gauge("writ.server.calls") == 0 && gauge("writ.client.calls") == 0);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void gaugesCountTheConnectionsThatShareMemory(@TempDir Path folder) throws IOException {
    System.setProperty("writ.sharing.always", "true");
    try (RpcServer local =
        RpcServer.builder().bind(folder.resolve("s")).serve(Sink.class, bytes -> {}).start()) {
      RpcGauges.of(local).bindTo(meters);
      RpcGauges.of(client, "main").bindTo(meters);
      assertThat(gauge("writ.server.connections.shared")).isZero();
      client.proxy(Sink.class, local.target()).take(new byte[1]);
      assertThat(gauge("writ.client.connections.shared")).isOne();
      assertThat(gauge("writ.server.connections.shared")).isOne();
    } finally {
      System.clearProperty("writ.sharing.always");
    }
  }

  interface Sink {
    void take(byte[] bytes);
  }

  private double gauge(String name) {
    return meters.get(name).gauge().value();
  }

  private int active() {
    return meters.getMeters().stream()
        .mapToInt(meter -> meter instanceof LongTaskTimer timer ? timer.activeTasks() : 0)
        .sum();
  }

  private Timer ended(String side, String method, String status) {
    return await()
        .pollDelay(Duration.ZERO)
        .until(
            meters
                    .find("rpc." + side + ".call.duration")
                    .tags(
                        "rpc.system.name",
                        "writ",
                        "rpc.method",
                        "shop/" + method,
                        "rpc.status_code",
                        status)
                ::timer,
            timer -> timer != null && timer.count() > 0);
  }

  private final class Recorder implements SpanExporter {
    @Override
    public CompletableResultCode export(Collection<SpanData> ended) {
      spans.addAll(ended);
      return flush();
    }

    @Override
    public CompletableResultCode flush() {
      return CompletableResultCode.ofSuccess();
    }

    @Override
    public CompletableResultCode shutdown() {
      return flush();
    }
  }
}
