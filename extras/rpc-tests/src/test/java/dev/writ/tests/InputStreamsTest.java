package dev.writ.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.writ.client.RpcClient;
import dev.writ.io.Codec;
import dev.writ.rpc.CallOptions;
import dev.writ.rpc.Idempotent;
import dev.writ.rpc.Interceptor;
import dev.writ.rpc.NonBlocking;
import dev.writ.rpc.Protocol;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import dev.writ.rpc.Streams;
import dev.writ.rpc.UseCodec;
import dev.writ.server.RpcServer;
import dev.writ.testkit.ProtocolCheck;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("FutureReturnValueIgnored")
class InputStreamsTest {
  @Protocol(name = "test.Store")
  interface Store {
    InputStream download() throws IOException;

    InputStream undeclared();

    CompletableFuture<InputStream> later();

    @Idempotent
    long upload(String name, InputStream content) throws IOException;

    InputStream echo(InputStream content);

    Flow.Publisher<String> lines(InputStream content);

    @NonBlocking
    int peek(InputStream content) throws IOException;
  }

  @Protocol(name = "test.Store")
  interface ChunkStore {
    Flow.Publisher<byte[]> download() throws IOException;

    @Idempotent
    long upload(String name, Flow.Publisher<byte[]> content) throws IOException;
  }

  private enum Then {
    END,
    FAIL,
    FAIL_TO_CLOSE,
    /** Waits until it is closed, and then reports an end, as some sockets and pipes do. */
    BLOCK
  }

  private static final class Source extends InputStream {
    final AtomicLong taken = new AtomicLong();
    final AtomicInteger closes = new AtomicInteger();
    final CompletableFuture<Boolean> blocked = new CompletableFuture<>();
    final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final long length;
    private final Then then;

    Source(long length, Then then) {
      this.length = length;
      this.then = then;
    }

    @Override
    public int read() {
      throw new AssertionError("read a byte at a time");
    }

    @Override
    public int read(byte[] target, int offset, int most) throws IOException {
      int count = (int) Math.min(most, length - taken.get());
      if (count > 0) {
        taken.addAndGet(count);
        return count;
      } else if (then == Then.FAIL) {
        throw new IOException("bad disk");
      } else if (then == Then.BLOCK) {
        blocked.complete(true);
        closed.join();
      }
      return -1;
    }

    @Override
    public void close() throws IOException {
      closes.incrementAndGet();
      closed.complete(true);
      if (then == Then.FAIL_TO_CLOSE) {
        throw new IOException("bad checksum");
      }
    }
  }

  private final class Handler implements Store {
    @Override
    public InputStream download() throws IOException {
      if (!result.isDone()) {
        throw new FileNotFoundException("no such thing");
      }
      return result.join();
    }

    @Override
    public InputStream undeclared() {
      return result.join();
    }

    @Override
    public CompletableFuture<InputStream> later() {
      asked.complete(true);
      return result;
    }

    @Override
    public long upload(String name, InputStream content) throws IOException {
      if (name.equals("refused") && asked.complete(true)) {
        throw RpcException.refuse(Status.UNAUTHENTICATED, "try again");
      }
      try (content) {
        return name.equals("first") ? content.read() : drain(content);
      } catch (IOException e) {
        handlerSaw.complete(e);
        throw e;
      }
    }

    @Override
    public InputStream echo(InputStream content) {
      return content;
    }

    @Override
    public Flow.Publisher<String> lines(InputStream content) {
      return Streams.of(List.of());
    }

    @Override
    public int peek(InputStream content) throws IOException {
      return content.read();
    }
  }

  private final CompletableFuture<InputStream> result = new CompletableFuture<>();
  private final CompletableFuture<Boolean> asked = new CompletableFuture<>();
  private final CompletableFuture<IOException> handlerSaw = new CompletableFuture<>();
  private final List<AutoCloseable> opened = new ArrayList<>();
  private RpcServer server;
  private RpcClient client;

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  private Store store() throws IOException {
    return store(builder -> builder, builder -> builder);
  }

  private Store store(
      UnaryOperator<RpcServer.Builder> serving, UnaryOperator<RpcClient.Builder> calling)
      throws IOException {
    server = serving.apply(RpcServer.builder()).serve(Store.class, new Handler()).start();
    client = calling.apply(RpcClient.builder()).build();
    opened.addAll(List.of(client, server));
    return client.proxy(Store.class, server.target());
  }

  private Source serve(long length, Then then) {
    Source source = new Source(length, then);
    result.complete(source);
    return source;
  }

  private static long drain(InputStream content) throws IOException {
    return content.transferTo(OutputStream.nullOutputStream());
  }

  private static Status statusOf(Throwable thrown) {
    return RpcException.find(thrown).orElseThrow().status();
  }

  @Test
  void bytesArriveExactlyEvenIfFarOverTheLimitOfAMessage() throws IOException {
    Store store = store(builder -> builder.maxMessageBytes(16 << 10), builder -> builder);
    Random random = new Random(1);
    for (int length : new int[] {0, 1, 15_999, 16_000, 16_001, 3_000_000}) {
      byte[] bytes = new byte[length];
      random.nextBytes(bytes);
      try (InputStream echoed = store.echo(new ByteArrayInputStream(bytes))) {
        assertThat(echoed.readAllBytes()).isEqualTo(bytes);
        assertThat(echoed.read()).isEqualTo(-1);
      }
    }
  }

  @Test
  void theHandlersExceptionIsThrownByTheCall() throws IOException {
    assertThatThrownBy(store()::download).isInstanceOf(FileNotFoundException.class);
  }

  @Test
  void aNullFailsItsCall() throws IOException {
    Store store = store();
    result.complete(null);

    assertThatThrownBy(store::undeclared).hasMessageContaining("null in place of a stream");
    assertThatThrownBy(store.later()::join).hasMessageContaining("gave no InputStream");
    assertThatIOException()
        .isThrownBy(() -> store.upload("", null))
        .withMessageContaining("cannot be null");
  }

  @Test
  void theCallReturnsBeforeTheFirstByteAndClosingEndsABlockedSourceAndReader() throws Exception {
    Source source = serve(0, Then.BLOCK);
    InputStream content = store().download();
    CompletableFuture<Throwable> read =
        CompletableFuture.supplyAsync(() -> catchThrowable(content::read));
    source.blocked.join();

    content.close();

    assertThat(read.join()).isInstanceOf(IOException.class).hasMessage("The stream is closed");
    assertThat(source.closed.join()).isTrue();
  }

  @Test
  void aFailingResultFailsEveryReadAfterItsBytes() throws IOException {
    Source source = serve(50_000, Then.FAIL);
    InputStream content = store().undeclared();

    assertThat(content.readNBytes(50_000)).hasSize(50_000);
    for (int i = 0; i < 2; i++) {
      assertThatIOException().isThrownBy(content::read).withMessageContaining("bad disk");
    }
    assertThat(source.closes).hasValue(1);
  }

  @Test
  void aSourceThatFailsToCloseHasNotEndedWell() throws IOException {
    serve(10, Then.FAIL_TO_CLOSE);

    assertThatIOException()
        .isThrownBy(store().download()::readAllBytes)
        .withMessage("bad checksum");
  }

  @Test
  void aFailingArgumentFailsBothTheHandlersReadAndTheCall() throws IOException {
    Store store = store();
    Source source = new Source(50_000, Then.FAIL);

    assertThatThrownBy(() -> store.upload("", source)).hasRootCauseMessage("bad disk");
    assertThat(statusOf(handlerSaw.join())).isEqualTo(Status.CANCELLED);
    assertThat(source.closes).hasValue(1);
  }

  @Test
  void aLostServerIsNoEnd() throws IOException {
    Source source = serve(10, Then.BLOCK);
    InputStream content =
        store(builder -> builder.drainTimeout(Duration.ZERO), builder -> builder).download();
    source.blocked.join();

    server.close();

    assertThatIOException().isThrownBy(content::readAllBytes);
    assertThat(source.closed.join()).isTrue();
  }

  @Test
  void aDeadlineEndsAnUploadWhoseSourceBlocks() throws IOException {
    Store store = store();
    Store hurried = client.with(store, CallOptions.defaults().deadline(Duration.ofMillis(100)));
    Source source = new Source(10, Then.BLOCK);

    assertThat(statusOf(catchThrowable(() -> hurried.upload("", source))))
        .isEqualTo(Status.DEADLINE_EXCEEDED);
    assertThat(source.closed.join()).isTrue();
  }

  @Test
  void anInterruptFailsTheReadAndCancels() throws IOException {
    Source source = serve(0, Then.BLOCK);
    InputStream content = store().download();

    Thread.currentThread().interrupt();
    Throwable thrown = catchThrowable(content::read);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(thrown).isInstanceOf(InterruptedIOException.class);
    assertThat(source.closed.join()).isTrue();
  }

  @Test
  void anEndlessSourceIsReadOnlyALittleAhead() throws IOException {
    Store store = store();
    Source download = serve(Long.MAX_VALUE, Then.END);
    Source upload = new Source(Long.MAX_VALUE, Then.END);

    try (InputStream content = store.download()) {
      assertThat(content.read()).isZero();
      assertThat(store.upload("first", upload)).isZero();
    }

    CompletableFuture.allOf(download.closed, upload.closed).join();
    assertThat(download.taken).hasValueLessThan(1 << 20);
    assertThat(upload.taken).hasValueLessThan(1 << 20);
  }

  @Test
  void anArgumentIsClosedWhenTheCallReturnsEvenIfItWasNeverSent() throws IOException {
    Store store = store();
    Store unreachable = client.proxy(Store.class, "hadoop://" + server.target());
    Source sent = new Source(10, Then.END);
    Source refused = new Source(10, Then.END);
    Source unsent = new Source(10, Then.END);

    assertThat(store.upload("", sent)).isEqualTo(10);
    assertThatIOException().isThrownBy(() -> store.upload("refused", refused));
    assertThatIOException()
        .isThrownBy(() -> unreachable.upload("", unsent))
        .withMessageContaining("uses an InputStream, which Hadoop's wire cannot carry");

    assertThat(List.of(sent, refused, unsent)).allMatch(source -> source.closes.get() == 1);
    assertThat(refused.taken).hasValue(0);
    assertThatIOException()
        .isThrownBy(unreachable::download)
        .withMessageContaining("uses an InputStream");
  }

  @Test
  void sourcesAreClosedWhenTheirReaderOrPublisherIsDropped() throws IOException {
    Store store = store();
    Source download = serve(Long.MAX_VALUE, Then.END);
    Source upload = new Source(10, Then.END);

    store.download();
    store.lines(upload);

    await()
        .until(
            () -> {
              System.gc();
              return download.closed.isDone() && upload.closed.isDone();
            });
  }

  @Test
  void anInterceptorMayProceedAgainOnlyWhileNothingHasBeenRead() throws IOException {
    Interceptor twice =
        call -> {
          var unused = catchThrowable(call::proceed);
          return call.proceed();
        };
    Store store = store(builder -> builder, builder -> builder.intercept(twice));

    assertThat(store.upload("refused", new Source(10, Then.END))).isEqualTo(10);
    assertThatIllegalStateException()
        .isThrownBy(() -> store.upload("first", new ByteArrayInputStream(new byte[1 << 20])))
        .withMessageContaining("its InputStream has been read");
  }

  @Test
  void aResultThatAnInterceptorDropsIsClosed() throws IOException {
    Interceptor late =
        call -> {
          assertThat(call.proceed()).isInstanceOf(Source.class);
          throw new IllegalArgumentException("too late");
        };
    Source source = serve(10, Then.END);

    assertThatIllegalArgumentException()
        .isThrownBy(store(builder -> builder.intercept(late), builder -> builder)::download);
    assertThat(source.closed.join()).isTrue();
  }

  @Test
  void aFutureCompletesWhenTheHandlersDoesAndMayBeReadInACallback() throws IOException {
    CompletableFuture<Throwable> read =
        store().later().thenApply(content -> catchThrowable(() -> drain(content)));
    asked.join();
    assertThat(read).isNotDone();

    Source source = serve(1_000_000, Then.FAIL);

    assertThat(read.join()).isInstanceOf(IOException.class).hasMessageContaining("bad disk");
    assertThat(source.taken).hasValue(1_000_000);
  }

  @Test
  void aFutureFailsAsTheHandlersDoes() throws IOException {
    result.completeExceptionally(new IllegalArgumentException("no"));

    assertThatThrownBy(store().later()::join).hasCauseInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aSourceThatComesAfterItsFutureWasCancelledIsClosed() throws IOException {
    CompletableFuture<InputStream> future = store().later();
    asked.join();
    future.cancel(true);

    assertThat(serve(Long.MAX_VALUE, Then.END).closed.join()).isTrue();
  }

  @Test
  void aNonBlockingHandlerMayNotRead() throws IOException {
    Store store = store();

    assertThatIOException()
        .isThrownBy(() -> store.peek(new Source(1, Then.END)))
        .withMessageContaining("remove @NonBlocking");
  }

  @Test
  void toAPeerItIsAPublisherOfArrays(@TempDir Path folder) throws IOException {
    store();
    serve(20_000, Then.END);
    ChunkStore chunks = client.proxy(ChunkStore.class, server.target());

    assertThat(Streams.consume(chunks.download()).mapToInt(chunk -> chunk.length).sum())
        .isEqualTo(20_000);
    assertThat(chunks.upload("", Streams.of(List.of(new byte[3], new byte[0], new byte[4]))))
        .isEqualTo(7);

    Path saved = folder.resolve("store.writ");
    String before = "protocol test.Store version 1 { Stream<byte[]> download(); %s }";
    Files.writeString(saved, before.formatted(""));
    ProtocolCheck.of(Store.class).against(saved);
    Files.writeString(saved, before.formatted("byte[] undeclared();"));
    assertThatThrownBy(() -> ProtocolCheck.of(Store.class).against(saved))
        .hasMessageContaining("undeclared");
  }

  static final class OneByte implements Codec<InputStream> {
    @Override
    public void write(InputStream value, DataOutput out) throws IOException {
      out.writeByte(value.read());
    }

    @Override
    public InputStream read(DataInput in) throws IOException {
      return new ByteArrayInputStream(new byte[] {in.readByte()});
    }
  }

  @UseCodec(OneByte.class)
  interface Coded {
    InputStream second(InputStream first, InputStream second);
  }

  interface Nested {
    List<InputStream> all();

    void two(InputStream first, InputStream second);
  }

  @Test
  void aCodecComesFirstAndOtherPlacesAreRefused() throws IOException {
    store(builder -> builder.serve(Coded.class, (first, second) -> second), builder -> builder);
    Coded coded = client.proxy(Coded.class, server.target());

    assertThat(
            coded.second(
                InputStream.nullInputStream(), new ByteArrayInputStream(new byte[] {7, 8})))
        .hasBinaryContent(new byte[] {7});
    assertThatIllegalArgumentException()
        .isThrownBy(() -> client.proxy(Nested.class, server.target()))
        .withMessageContainingAll(
            "Only a whole parameter or result", "Send each InputStream in a call of its own");
  }
}
