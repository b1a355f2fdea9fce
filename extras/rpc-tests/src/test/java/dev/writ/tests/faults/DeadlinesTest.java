package dev.writ.tests.faults;

import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.rpc.Outcome.UNKNOWN;
import static dev.writ.rpc.Status.DEADLINE_EXCEEDED;
import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static dev.writ.testkit.Relay.Direction.TO_SERVER;
import static dev.writ.tests.Expect.assertFails;
import static dev.writ.tests.Expect.eventually;
import static dev.writ.tests.Expect.failureOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.rpc.CallContext;
import dev.writ.rpc.CallOptions;
import dev.writ.testkit.LocalServer;
import dev.writ.testkit.Relay;
import dev.writ.tests.ManualClock;
import dev.writ.tests.OnlyOverTcp;
import dev.writ.tests.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeadlinesTest {
  private static final CallOptions BRIEF = CallOptions.defaults().deadline(ofMillis(300));

  @RegisterExtension final Rig rig = new Rig();

  private final Clerk clerk = rig.clerk;

  @ParameterizedTest
  @EnumSource
  void aLateCallFailsAloneAndSaysWhatItWaitedFor(Wire wire) {
    ManualClock clock = rig.useManualClock();
    LocalServer server = rig.serve();
    RpcClient client = rig.client();
    Desk desk = rig.connect(client, wire, server.target());
    CompletableFuture<String> patient = desk.unmarked("wait long");

    CompletableFuture<String> late =
        CompletableFuture.supplyAsync(() -> client.with(desk, BRIEF).ask("wait"));
    clerk.awaitCall("wait");

    clock.advance(ofMillis(299));
    assertThat(late).isNotDone();
    clock.advance(ofMillis(2));
    assertFails(DEADLINE_EXCEEDED, UNKNOWN, late)
        .hasMessageContainingAll("Desk.ask", server.target());

    clerk.release();
    assertThat(patient.join()).isEqualTo("wait long");
    assertThat(desk.ask("next")).isEqualTo("next");
  }

  @Test
  @OnlyOverTcp
  void aHandlerSeesTheDeadlineOfItsClientOrProxyAndItsCaller() {
    RpcClient client = rig.client(builder -> builder.deadline(ofMinutes(10)));
    Desk desk = rig.connect(client, Wire.NATIVE, rig.serve().target());
    client
        .with(desk, CallOptions.defaults().deadline(ofMinutes(60)).metadata("trace", "7"))
        .ask("own");

    assertThat(clerk.awaitCall("hello").timeLeft().orElseThrow())
        .isBetween(ofMinutes(9), ofSeconds(601));
    CallContext own = clerk.awaitCall("own");
    assertThat(own.timeLeft().orElseThrow()).isBetween(ofMinutes(59), ofSeconds(3601));
    assertThat(own.metadata()).isEqualTo(Map.of("trace", "7"));
    assertThat(own.claimedUser()).contains(System.getProperty("user.name"));
    assertThat(own.peer().toString()).startsWith("/127.0.0.1:");
  }

  @Test
  void nestedCallsInheritTheDeadlineOnWrappedExecutorsToo() {
    Clerk behind = new Clerk();
    Desk nested = rig.connect(Wire.NATIVE, rig.serve(behind, server -> {}).target());
    Desk desk =
        rig.connect(
            rig.client(builder -> builder.deadline(ofSeconds(15))),
            Wire.NATIVE,
            rig.serve().target());
    Executor newThread = task -> new Thread(task).start();
    clerk.answer =
        question ->
            nested.ask("direct")
                + CompletableFuture.supplyAsync(
                        () -> nested.ask("wrapped"), CallContext.current().wrap(newThread))
                    .join()
                + CompletableFuture.supplyAsync(() -> nested.ask("unwrapped"), newThread).join();

    desk.ask("outer");

    assertThat(behind.awaitCall("direct").timeLeft().orElseThrow()).isLessThan(ofSeconds(16));
    assertThat(behind.awaitCall("wrapped").timeLeft().orElseThrow()).isLessThan(ofSeconds(16));
    assertThat(behind.awaitCall("unwrapped").timeLeft().orElseThrow()).isGreaterThan(ofSeconds(16));
  }

  @Test
  void aNestedCallAfterTheDeadlineIsNotSent() {
    ManualClock clock = rig.useManualClock();
    RpcClient client = rig.client();
    Desk desk = rig.connect(client, Wire.NATIVE, rig.serve().target());
    CompletableFuture<String> outer = client.with(desk, BRIEF).unmarked("wait");
    CallContext late = clerk.awaitCall("wait");
    clock.advance(ofMillis(301));
    assertFails(DEADLINE_EXCEEDED, UNKNOWN, outer);
    assertThat(late.timeLeft()).contains(Duration.ZERO);

    assertFails(
        DEADLINE_EXCEEDED,
        NOT_EXECUTED,
        () -> late.wrap(Runnable::run).execute(() -> desk.ask("nested")));
    assertThat(clerk.runs).doesNotContain("nested");
  }

  @Test
  void callsThatExpireInTheQueueNeverRunEvenIfTheClientCannotSaySo() throws IOException {
    ManualClock clock = rig.useManualClock();
    Relay relay = rig.relay(rig.serve(server -> server.handlerThreads(1)));
    RpcClient client = rig.client();
    Desk desk = rig.connect(client, Wire.NATIVE, relay.target());
    CompletableFuture<String> running = desk.unmarked("wait");
    clerk.awaitCall("wait");

    Desk brief = client.with(desk, CallOptions.defaults().deadline(ofMillis(600)));
    List<CompletableFuture<String>> queued =
        Stream.generate(() -> brief.unmarked("late")).limit(20).toList();
    desk.awaitEarlierCalls();
    long answers = relay.delivered(TO_CLIENT);
    relay.hold(TO_SERVER);
    clock.advance(ofMillis(601));
    queued.forEach(call -> assertThat(failureOf(call).status()).isEqualTo(DEADLINE_EXCEEDED));
    eventually(() -> assertThat(relay.delivered(TO_CLIENT)).isGreaterThan(answers));

    clerk.release();
    running.join();
    relay.heal();

    desk.ask("last");
    assertThat(clerk.runs).containsExactlyInAnyOrder("hello", "wait", "last");
  }

  @ParameterizedTest
  @EnumSource
  void aCallThatExpiresUnsentIsNotExecuted(Wire wire) throws IOException {
    ManualClock clock = rig.useManualClock();
    Relay relay = rig.relay(rig.serve());
    RpcClient client = rig.client();
    Desk desk = rig.connect(client, wire, relay.target());
    relay.hold(TO_SERVER);
    CompletableFuture<byte[]> plug = desk.swap("plug", new byte[40 << 20], 0);

    CompletableFuture<byte[]> stuck = client.with(desk, BRIEF).swap("stuck", new byte[1 << 20], 0);
    clock.advance(Duration.ZERO); // The loop takes the call before its deadline passes.
    clock.advance(ofMillis(301));
    assertFails(DEADLINE_EXCEEDED, NOT_EXECUTED, stuck);

    relay.heal();
    assertThat(plug.join()).isEmpty();
    desk.ask("last");
    assertThat(clerk.runs).containsExactlyInAnyOrder("hello", "plug", "last");
  }
}
