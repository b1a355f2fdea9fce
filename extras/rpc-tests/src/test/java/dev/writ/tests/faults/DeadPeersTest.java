package dev.writ.tests.faults;

import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.rpc.Outcome.UNKNOWN;
import static dev.writ.rpc.Status.DEADLINE_EXCEEDED;
import static dev.writ.rpc.Status.UNAVAILABLE;
import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static dev.writ.testkit.Relay.Direction.TO_SERVER;
import static dev.writ.tests.Expect.assertFails;
import static dev.writ.tests.Expect.eventually;
import static dev.writ.tests.Expect.stall;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.rpc.CallContext;
import dev.writ.rpc.CallOptions;
import dev.writ.testkit.LocalServer;
import dev.writ.testkit.Relay;
import dev.writ.tests.ManualClock;
import dev.writ.tests.OnlyOverTcp;
import dev.writ.tests.Tap;
import dev.writ.tests.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeadPeersTest {
  private static final Duration SILENCE = ofMillis(900);

  @RegisterExtension final Rig rig = new Rig();

  private final Clerk clerk = rig.clerk;

  private RpcClient impatientClient() {
    return rig.client(client -> client.silenceTimeout(SILENCE));
  }

  /** In steps, because one leap would count as a pause of this process. */
  private static void pass(ManualClock clock, Duration time) {
    Duration tick = SILENCE.dividedBy(6);
    for (int i = 0; i < time.dividedBy(tick); i++) {
      clock.advance(tick);
    }
  }

  private static <T> CompletableFuture<T> passUntilDone(
      ManualClock clock, CompletableFuture<T> call) {
    eventually(
        () -> {
          clock.advance(ofMillis(10));
          assertThat(call).isDone();
        });
    return call;
  }

  @Test
  void bothSidesGiveUpASilentPeer() throws IOException {
    ManualClock clock = rig.useManualClock();
    Relay relay = rig.relay(rig.serve(server -> server.silenceTimeout(SILENCE)));
    Desk desk = rig.connect(impatientClient(), Wire.NATIVE, relay.target());
    CompletableFuture<String> call = desk.unmarked("wait");
    CallContext context = clerk.awaitCall("wait");

    relay.drop();
    pass(clock, SILENCE);

    assertFails(UNAVAILABLE, UNKNOWN, call).hasMessageContaining("silent for 600 ms");
    eventually(() -> assertThat(context.isCancelled()).isTrue());
    relay.heal();
    assertThat(desk.ask("again")).isEqualTo("again");
  }

  @ParameterizedTest
  @EnumSource
  void aSlowHandlerIsNotTakenForADeadPeer(Wire wire) throws IOException {
    ManualClock clock = rig.useManualClock();
    Relay relay = rig.relay(rig.serve(server -> server.silenceTimeout(SILENCE)));
    Desk desk = rig.connect(impatientClient(), wire, relay.target());
    CompletableFuture<String> call = desk.unmarked("wait");
    clerk.awaitCall("wait");

    for (int round = 0; round < 6; round++) {
      long pings = relay.delivered(TO_SERVER);
      long pongs = relay.delivered(TO_CLIENT);
      pass(clock, SILENCE.dividedBy(2));
      eventually(() -> assertThat(relay.delivered(TO_SERVER)).isGreaterThan(pings));
      if (wire == Wire.NATIVE) {
        eventually(() -> assertThat(relay.delivered(TO_CLIENT)).isGreaterThan(pongs));
      }
      clock.advance(Duration.ZERO); // The loops read what has come.
    }
    clerk.release();

    assertThat(call.join()).isEqualTo("wait");
    assertThat(relay.acceptedConnections()).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMessageThatCrawlsOverASlowLinkIsNotTakenForSilence(boolean isRequest) throws IOException {
    ManualClock clock = rig.useManualClock();
    Tap link = rig.keep(new Tap(rig.serve(server -> server.silenceTimeout(SILENCE)).port()));
    Desk desk = rig.connect(impatientClient(), Wire.NATIVE, Wire.NATIVE.target(link.port()));
    int size = 30 << 10; // The socket takes it at once, so its sender sees no progress.
    CharSequence pings = isRequest ? link.fromServer : link.fromClient;
    Semaphore kibs = new Semaphore(0);
    link.permits = kibs;

    CompletableFuture<byte[]> reply =
        desk.swap("slow", new byte[isRequest ? size : 0], isRequest ? 0 : size);
    for (int tick = 0; tick < 12; tick++) {
      kibs.release();
      eventually(
          () -> assertThat(kibs.availablePermits() == 0 && kibs.hasQueuedThreads()).isTrue());
      clock.advance(Duration.ZERO); // The loops read what has come.
      int before = pings.length();
      pass(clock, SILENCE.dividedBy(6));
      eventually(() -> assertThat(pings.length()).isGreaterThan(before));
    }
    kibs.release(size);

    assertThat(reply.join()).hasSize(isRequest ? 0 : size);
  }

  @Test
  void withoutPongsASilentConnectionIsReplacedAfterOneDeadline() throws IOException {
    ManualClock clock = rig.useManualClock();
    Relay relay = rig.relay(rig.serve());
    RpcClient client = rig.client();
    Desk desk = rig.connect(client, Wire.HADOOP, relay.target());

    relay.drop();
    CompletableFuture<String> lost =
        client.with(desk, CallOptions.defaults().deadline(ofMillis(200))).unmarked("lost");
    clock.advance(Duration.ZERO); // The loop sends the call before its deadline passes.
    clock.advance(ofMillis(201));
    assertFails(DEADLINE_EXCEEDED, UNKNOWN, lost);
    relay.heal();

    assertThat(desk.ask("again")).isEqualTo("again");
  }

  @Test
  void aServerThatAcceptsAndNeverGreetsGetsNoCall() throws IOException {
    ManualClock clock = rig.useManualClock();
    Relay relay = rig.relay(rig.serve());
    relay.drop();
    CompletableFuture<String> call =
        impatientClient().proxy(Desk.class, relay.target()).unmarked("never");
    eventually(() -> assertThat(relay.acceptedConnections()).isOne());
    clock.advance(Duration.ZERO); // The loop learns that it has connected.

    pass(clock, SILENCE);

    assertFails(UNAVAILABLE, NOT_EXECUTED, call).hasMessageContaining("silent");
  }

  @ParameterizedTest
  @EnumSource
  @OnlyOverTcp
  void withNoServerACallFailsAfterOneAttemptUnlessItWaitsForReady(Wire wire) {
    ManualClock clock = rig.useManualClock();
    LocalServer server = rig.serve();
    server.stop();
    RpcClient client = rig.client();
    Desk desk = client.proxy(Desk.class, wire.target(server.target()));
    Desk patient = client.with(desk, CallOptions.defaults().waitForReady());
    CompletableFuture<String> waiting = patient.unmarked("patient");

    assertFails(UNAVAILABLE, NOT_EXECUTED, passUntilDone(clock, desk.unmarked("hasty")))
        .hasMessageContaining("cannot connect to");
    Desk brief = client.with(patient, CallOptions.defaults().deadline(ofMillis(50)));
    assertFails(DEADLINE_EXCEEDED, NOT_EXECUTED, passUntilDone(clock, brief.unmarked("brief")))
        .hasMessageContainingAll("waiting for a connection", "refused");

    server.start();
    assertThat(passUntilDone(clock, waiting).join()).isEqualTo("patient");
    assertThat(clerk.runs).containsExactly("patient");
  }

  @Test
  void backOffGrowsWhileConnectionsEndUnansweredAndResetsAfterAReply() throws IOException {
    ManualClock clock = rig.useManualClock();
    Relay relay = rig.relay(rig.serve());
    Desk desk = rig.client().proxy(Desk.class, relay.target());

    for (int pauseMillis : List.of(100, 160, 256)) {
      loseUnanswered(desk, relay, "wait " + pauseMillis);
      clock.advance(ofMillis(pauseMillis * 5 / 4)); // The jitter is at most a fifth.
    }
    loseUnanswered(desk, relay, "wait 409");
    CompletableFuture<String> answered = desk.unmarked("answered");
    clock.advance(ofMillis(320));
    assertThat(stall(relay::acceptedConnections)).isEqualTo(4);
    clock.advance(ofMillis(180));
    answered.join();

    // A connection that has answered is replaced at once, and the next pause is the shortest again.
    loseUnanswered(desk, relay, "wait after a reply");
    loseUnanswered(desk, relay, "wait once more");
    clock.advance(ofMillis(125));
    assertThat(desk.ask("last")).isEqualTo("last");
  }

  private void loseUnanswered(Desk desk, Relay relay, String question) {
    CompletableFuture<String> call = desk.unmarked(question);
    clerk.awaitCall(question);
    relay.cut();
    assertFails(UNAVAILABLE, UNKNOWN, call);
  }
}
