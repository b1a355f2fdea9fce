package dev.writ.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.internal.base.Time;
import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.rpc.Status;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.concurrent.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Counts how often servers are looked at while 2,000 of them connect and fail under 2,000 calls.
 * Looking at each server for each call, or for each change, would count millions.
 */
class EndpointListTest {
  private static final int MANY = 2000;
  private static final Failure REFUSED = Failure.refused(Status.UNAVAILABLE, "refused");

  public interface Pinger {
    void ping();
  }

  /** Time passes only as it is read, and so stays far from the end of any back-off. */
  private static final class SlowClock implements Ticker {
    private final AtomicLong now = new AtomicLong();

    @Override
    public long nanoTime() {
      return now.incrementAndGet();
    }

    @Override
    public long initialNanoTime() {
      return System.nanoTime() - now.get();
    }

    @Override
    public void sleep(long delay, TimeUnit unit) {
      throw new UnsupportedOperationException();
    }
  }

  private final ClientRuntime runtime = newRuntime();
  private final List<Endpoint> servers = new ArrayList<>();
  private final EmbeddedChannel channel = new EmbeddedChannel();
  private TargetRouter router;
  private RemoteMethod method;
  private EndpointList list;
  private int looks;

  /** Dials nobody: the test says how its attempts end. */
  private final class CountingEndpoint extends Endpoint {
    CountingEndpoint(EndpointList list, ServerAddress address) {
      super(list, address);
      servers.add(this);
    }

    @Override
    void dial() {}

    @Override
    void connectIfIdle() {
      looks++;
      super.connectIfIdle();
    }

    @Override
    Connection connection() {
      looks++;
      return super.connection();
    }

    @Override
    public int weight() {
      looks++;
      return super.weight();
    }

    @Override
    boolean isWorthWaitingFor(ClientCall call) {
      looks++;
      return super.isWorthWaitingFor(call);
    }
  }

  private final class Call extends ClientCall {
    Endpoint sentTo;
    Failure failure;

    Call(boolean waitForReady, long timeoutNanos) {
      super(EndpointListTest.this.router, EndpointListTest.this.method);
      prepare(new Object[0], Map.of(), waitForReady, timeoutNanos, Time.NEVER);
    }

    @Override
    Object start() {
      list.dispatch(this);
      return this;
    }

    @Override
    void sendOn(Connection chosen) {
      sentTo = chosen.endpoint;
    }

    @Override
    public void accept(Payload reply) {
      throw new AssertionError("No server answers");
    }

    @Override
    void failed(Failure why) {
      failure = why;
    }
  }

  @AfterEach
  void close() {
    runtime.close();
    channel.finishAndReleaseAll();
  }

  private static ClientRuntime newRuntime() {
    SharedSettings settings = new SharedSettings();
    settings.clock(new SlowClock());
    return new ClientRuntime(null, settings, Duration.ofMinutes(1), Duration.ofMinutes(1), null);
  }

  private void withManyServers(Runnable test) throws Exception {
    String target =
        IntStream.rangeClosed(1, MANY).mapToObj(port -> "127.0.0.1:" + port).collect(joining(","));
    ProtocolModel protocol = runtime.protocol(Pinger.class);
    router = Stub.create(runtime, protocol, target).routers.first();
    method = protocol.find(Pinger.class.getMethod("ping"));
    onLoop(
        () -> {
          list = new EndpointList(router, CountingEndpoint::new);
          Collections.shuffle(servers, new Random(1));
          test.run();
        });
    assertThat(looks).isBetween(MANY, 25 * MANY);
  }

  private void onLoop(Runnable task) throws Exception {
    CompletableFuture.runAsync(task, router.mailbox).get(60, SECONDS);
  }

  private List<Call> startMany(boolean waitForReady, long timeoutNanos) {
    List<Call> calls =
        Stream.generate(() -> new Call(waitForReady, timeoutNanos)).limit(MANY).toList();
    calls.forEach(Call::start);
    return calls;
  }

  private void connect(Endpoint server) {
    server.connected(new Connection(channel, server));
  }

  @Test
  void serversComeUpBetweenCalls() throws Exception {
    withManyServers(
        () -> {
          List<Call> early = startMany(false, Time.NEVER);
          for (Endpoint server : servers) {
            connect(server);
            Call call = new Call(false, Time.NEVER);
            call.start();
            assertThat(call.sentTo).isNotNull();
          }
          assertThat(early).allMatch(call -> call.sentTo == servers.get(0));
        });
  }

  @Test
  void ofABurstOfListsOnlyTheNewestIsRead() throws Exception {
    CompletableFuture<Resolver.Listener> watch = new CompletableFuture<>();
    Resolver resolver =
        new Resolver() {
          @Override
          public String scheme() {
            return "burst";
          }

          @Override
          public AutoCloseable watch(String target, RpcClient client, Listener listener) {
            watch.complete(listener);
            return () -> {};
          }
        };
    router = new RouterGroup(runtime, new Target("burst://", Map.of(), resolver), null).first();
    List<Resolver.Address> addresses =
        IntStream.rangeClosed(1, MANY + 100)
            .mapToObj(port -> new Resolver.Address("127.0.0.1:" + port, 1))
            .toList();
    onLoop(
        () -> {
          list = new EndpointList(router, CountingEndpoint::new);
          for (int gone = 0; gone <= 100; gone++) {
            watch.join().update(addresses.subList(gone, gone + MANY));
          }
        });
    onLoop(() -> assertThat(servers).hasSize(MANY));
    assertThat(looks).isLessThanOrEqualTo(MANY);
  }

  @Test
  void callsWaitUntilTheLastServerHasFailed() throws Exception {
    withManyServers(
        () -> {
          List<Call> calls = startMany(false, Time.NEVER);
          servers.subList(1, MANY).forEach(server -> server.connectFailed(REFUSED));
          assertThat(calls).allMatch(call -> call.failure == null);
          servers.get(0).connectFailed(REFUSED);
          assertThat(calls).allMatch(call -> REFUSED.equals(call.failure));
        });
  }

  @Test
  void callsFailAtOnceIfEveryNextAttemptComesTooLate() throws Exception {
    withManyServers(
        () -> {
          list.connectIdle();
          servers.forEach(server -> server.connectFailed(REFUSED));
          List<Call> calls = startMany(false, MILLISECONDS.toNanos(10));
          assertThat(calls).allMatch(call -> REFUSED.equals(call.failure));
        });
  }

  @Test
  void patientCallsGoToTheOneServerThatComesUp() throws Exception {
    withManyServers(
        () -> {
          List<Call> calls = startMany(true, Time.NEVER);
          servers.subList(1, MANY).forEach(server -> server.connectFailed(REFUSED));
          connect(servers.get(0));
          assertThat(calls).allMatch(call -> call.sentTo == servers.get(0));
        });
  }

  @Test
  void callsInDoubtWaitForTheirOwnServers() throws Exception {
    withManyServers(
        () -> {
          List<Call> calls = new ArrayList<>();
          for (Endpoint server : servers) {
            Call call = new Call(false, Time.NEVER);
            call.attempts().only = server;
            call.start();
            calls.add(call);
          }
          servers.forEach(this::connect);
          assertThat(calls).allMatch(call -> call.sentTo == call.attempts().only);
        });
  }
}
