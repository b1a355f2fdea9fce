package dev.writ.tests.faults;

import static dev.writ.rpc.Outcome.EXECUTED;
import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.rpc.Status.OVERLOADED;
import static dev.writ.rpc.Status.TOO_LARGE;
import static dev.writ.tests.Expect.PATIENCE;
import static dev.writ.tests.Expect.assertFails;
import static dev.writ.tests.Expect.eventually;
import static dev.writ.tests.Expect.failureOf;
import static dev.writ.tests.Wire.HADOOP;
import static dev.writ.tests.Wire.NATIVE;
import static java.util.Collections.nCopies;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.writ.client.RpcClient;
import dev.writ.io.DataOutputBuffer;
import dev.writ.io.Writable;
import dev.writ.io.WritableUtils;
import dev.writ.rpc.CallOptions;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Streams;
import dev.writ.testkit.ForkedServer;
import dev.writ.tests.Raw;
import dev.writ.tests.Wire;
import dev.writ.tests.faults.Swelling.Texts;
import dev.writ.tests.faults.Swelling.Value;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A JVM with 64 MiB of heap reads values that swell, while a bystander keeps calling it. */
class DecodingBudgetTest {
  private static final String LIMIT = "writ.io.maxDecodedBytes";

  interface Source {
    Value value(Swelling shape);

    Writable writable(Swelling shape);

    Flow.Publisher<Value> values(Swelling shape);
  }

  interface Sink {
    void value(Value value);

    void writable(Writable value);

    CompletableFuture<Void> values(Flow.Publisher<Value> values);

    int bytes(byte[] bytes);

    int smallNumbers(List<Integer> numbers);

    /** Keeps its argument until {@link #letGo}. */
    void keep(Texts texts);

    CompletableFuture<Void> keepLater(Texts texts);

    CompletableFuture<Void> keepItem(Flow.Publisher<Texts> texts);

    int kept();

    void letGo();

    /** Makes the small JVM the client, and tells how its call ended. */
    String fetch(String target, Swelling shape, boolean streamed);
  }

  static final class SmallHeap implements Sink {
    private final RpcClient client = RpcClient.builder().build();
    private final List<Texts> kept = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Void> gate = new CompletableFuture<>();

    @Override
    public void value(Value value) {}

    @Override
    public void writable(Writable value) {}

    @Override
    public CompletableFuture<Void> values(Flow.Publisher<Value> values) {
      Streams.consume(values).forEach(value -> {});
      return completedFuture(null);
    }

    @Override
    public int bytes(byte[] bytes) {
      return bytes.length;
    }

    @Override
    public int smallNumbers(List<Integer> numbers) {
      return numbers.size();
    }

    @Override
    public void keep(Texts texts) {
      keepLater(texts).join();
    }

    @Override
    public CompletableFuture<Void> keepLater(Texts texts) {
      CompletableFuture<Void> opened = gate.copy();
      kept.add(texts);
      return opened;
    }

    @Override
    public CompletableFuture<Void> keepItem(Flow.Publisher<Texts> texts) {
      CompletableFuture<Void> done = new CompletableFuture<>();
      texts.subscribe(
          new Flow.Subscriber<>() {
            @Override
            public void onSubscribe(Flow.Subscription subscription) {
              subscription.request(Long.MAX_VALUE);
            }

            @Override
            public void onNext(Texts item) {
              keep(item);
            }

            @Override
            public void onError(Throwable thrown) {}

            @Override
            public void onComplete() {
              done.complete(null);
            }
          });
      return done;
    }

    @Override
    public int kept() {
      return kept.size();
    }

    @Override
    public void letGo() {
      CompletableFuture<Void> opened = gate;
      gate = new CompletableFuture<>();
      kept.clear();
      opened.complete(null);
    }

    @Override
    public String fetch(String target, Swelling shape, boolean streamed) {
      Source source = client.proxy(Source.class, target);
      try {
        if (streamed) {
          Streams.consume(source.values(shape)).forEach(value -> {});
        } else if (shape.isWritable()) {
          source.writable(shape);
        } else {
          source.value(shape);
        }
        return "it fits";
      } catch (RpcException e) {
        return e.getMessage();
      }
    }
  }

  @RegisterExtension
  static final ForkedServer server =
      ForkedServer.serving(Sink.class, SmallHeap.class)
          .jvmOptions("-Xmx64m", "-XX:+ExitOnOutOfMemoryError")
          .property("io.netty.leakDetection.targetRecords", 0);

  @RegisterExtension final Rig rig = new Rig();

  private final ScheduledExecutorService bystander = Executors.newSingleThreadScheduledExecutor();
  private Future<?> bystanding;

  private Sink sink(Wire wire) {
    String target = wire == NATIVE ? server.target() : wire.target(server.port());
    return rig.client().proxy(Sink.class, target);
  }

  @BeforeEach
  void startBystander() {
    if (!server.isRunning()) {
      server.start(); // So that one failure does not fail the tests after it.
    }
    Sink sink = sink(NATIVE);
    Runnable call = () -> assertThat(sink.bytes(new byte[10_000])).isEqualTo(10_000);
    call.run();
    bystanding = bystander.scheduleWithFixedDelay(call, 0, 2, MILLISECONDS);
  }

  @AfterEach
  void theBystanderLostNoCall() throws Exception {
    if (bystanding.isDone()) {
      bystanding.get();
    }
    bystander.shutdown();
    assertThat(bystander.awaitTermination(PATIENCE.toSeconds(), SECONDS)).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = "FOREIGN_LOOP", mode = EXCLUDE)
  void argumentsThatSwellAreRefused(Swelling shape) {
    Object value = shape.make();
    if (value instanceof Writable writable) {
      for (Wire wire : Wire.values()) {
        assertFails(TOO_LARGE, NOT_EXECUTED, () -> sink(wire).writable(writable))
            .hasMessageContaining(LIMIT);
      }
    } else {
      assertFails(TOO_LARGE, NOT_EXECUTED, () -> sink(NATIVE).value((Value) value))
          .hasMessageContaining(LIMIT);
    }
  }

  @ParameterizedTest
  @EnumSource
  void foreignCodeIsStoppedBeforeTheHeapIsFull(Wire wire) {
    Writable loop = (Writable) Swelling.FOREIGN_LOOP.make();
    assertFails(OVERLOADED, NOT_EXECUTED, () -> sink(wire).writable(loop))
        .hasMessageContaining("(-Xmx) is nearly full");
  }

  @Test
  void manyThatSwellAtOnceAreAllRefused() {
    Value value = new Swelling.Sets(nCopies(400_000, Set.of()));
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      Sink sink = sink(NATIVE);
      calls.add(CompletableFuture.runAsync(() -> sink.value(value)));
    }
    for (CompletableFuture<?> call : calls) {
      RpcException failure = failureOf(call);
      assertThat(failure.status()).isIn(TOO_LARGE, OVERLOADED);
      assertThat(failure.outcome()).isEqualTo(NOT_EXECUTED);
    }
  }

  @Test
  void descriptionsThatSwellEndOnlyTheirConnection() throws IOException {
    String hello = Raw.hex("0000001e 01 00" + "00".repeat(28));
    try (Socket socket = Raw.send(Raw.connect(server.port()), "WRIT/1\r\n" + hello)) {
      try {
        for (int index = 0; index < 8; index++) {
          socket.getOutputStream().write(describeSmallNumbers(index));
        }
        Raw.answerOf(socket);
      } catch (SocketException closedWithBytesUnread) {
        // The server has ended the connection, as it should.
      }
    }
    assertThat(sink(NATIVE).smallNumbers(List.of(1))).isEqualTo(1);
  }

  /** A METHOD frame whose parameter is a tree of maps. Each byte of it is one type. */
  private static byte[] describeSmallNumbers(int index) throws IOException {
    String type = Raw.hex("%02x".formatted(1 + index)); // No two descriptions are the same.
    for (int depth = 0; depth < 17; depth++) {
      type = Raw.hex("12") + type + type;
    }
    DataOutputBuffer frame = new DataOutputBuffer();
    frame.writeInt(0);
    frame.writeShort(0x0600);
    frame.writeLong(index);
    WritableUtils.writeString(frame, Sink.class.getName());
    frame.writeLong(1);
    WritableUtils.writeString(frame, "smallNumbers");
    frame.writeBytes(Raw.hex("01 ffff 00 00000000 00000000"));
    WritableUtils.writeString(frame, Raw.hex("00 01") + type);
    WritableUtils.writeString(frame, Raw.hex("00 00"));
    frame.writeInt(frame.getLength() - Integer.BYTES, 0);
    return frame.toByteArray();
  }

  @Test
  void metadataCountsWithItsCall() {
    CallOptions options = CallOptions.defaults();
    for (int key = 0; key < 650; key++) {
      options = options.metadata(Integer.toString(key), "a");
    }
    RpcClient client = rig.client();
    Sink sink = client.with(client.proxy(Sink.class, server.target()), options);
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (int i = 0; i < 800; i++) {
      calls.add(sink.keepLater(new Texts()));
    }
    Sink other = sink(NATIVE);
    eventually(() -> assertThat(calls.stream().filter(Future::isDone)).hasSize(800 - other.kept()));
    other.letGo();
    assertFails(OVERLOADED, NOT_EXECUTED, calls.get(799));
  }

  @Test
  void anUploadedItemThatSwellsEndsItsCall() {
    Flow.Publisher<Value> items = Streams.of(List.of((Value) Swelling.STRINGS.make()));
    assertFails(TOO_LARGE, EXECUTED, sink(NATIVE).values(items)).hasMessageContaining(LIMIT);
  }

  @ParameterizedTest
  @CsvSource({
    "NATIVE, STRINGS, false",
    "NATIVE, EMPTY_SETS, true",
    "HADOOP, ARRAY_WRITABLE, false"
  })
  void aResultThatSwellsIsRefusedByTheClient(Wire wire, Swelling shape, boolean streamed) {
    Source source =
        new Source() {
          @Override
          public Value value(Swelling wanted) {
            return (Value) wanted.make();
          }

          @Override
          public Writable writable(Swelling wanted) {
            return (Writable) wanted.make();
          }

          @Override
          public Flow.Publisher<Value> values(Swelling wanted) {
            return Streams.of(List.of(value(wanted)));
          }
        };
    String target = wire.target(rig.serve(setup -> setup.serve(Source.class, source)).target());
    assertThat(sink(NATIVE).fetch(target, shape, streamed))
        .startsWith("TOO_LARGE (EXECUTED)")
        .contains(LIMIT);
  }

  @Test
  void largeValuesThatFitPass() {
    Sink sink = sink(NATIVE);
    assertThat(sink.bytes(new byte[11 << 20])).isEqualTo(11 << 20);
    assertThat(sink.smallNumbers(nCopies(2_000_000, 7))).isEqualTo(2_000_000);
    sink.value(new Swelling.Strings(List.of("a".repeat(11 << 20))));
    sink.value(new Swelling.Strings(nCopies(400_000, "ten letter")));
    sink(HADOOP).writable(new Texts(500_000));
  }

  @ParameterizedTest
  @CsvSource({"NATIVE, blocking", "HADOOP, blocking", "NATIVE, future", "NATIVE, stream"})
  void valuesThatHandlersHoldCountTogether(Wire wire, String style) {
    Sink sink = sink(wire);
    Texts texts = new Texts(150_000); // About 8 MB of objects.
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      calls.add(
          switch (style) {
            case "blocking" -> CompletableFuture.runAsync(() -> sink.keep(texts));
            case "future" -> sink.keepLater(texts);
            default -> sink.keepItem(Streams.of(List.of(texts)));
          });
    }
    eventually(() -> assertThat(calls.stream().filter(Future::isDone)).hasSize(10 - sink.kept()));
    assertThat(sink.kept()).isBetween(1, 5);
    var byRefusal = calls.stream().collect(partitioningBy(Future::isDone));
    sink.letGo();

    byRefusal.get(false).forEach(CompletableFuture::join);
    for (CompletableFuture<?> call : byRefusal.get(true)) {
      assertFails(OVERLOADED, style.equals("stream") ? EXECUTED : NOT_EXECUTED, call)
          .hasMessageContaining("no room for its objects");
    }
    sink.writable(new Texts(550_000)); // It fits only if all the room has come back.
  }
}
