package dev.writ.tests.faults;

import static dev.writ.testkit.Relay.Direction.TO_CLIENT;
import static dev.writ.tests.Expect.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.rpc.Streams;
import dev.writ.tests.Wire;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A producer waits for its subscriber and its connection, and what waits is bounded. */
class BackPressureTest extends Streaming {
  @Test
  void aSubscriberHoldsBackTheProducerAndCancelsIt() {
    script.download = () -> endless.of(KIB);
    Probe<byte[]> probe = Probe.on(feed.download());
    probe.subscription.request(3);

    assertThat(endless.awaitStall()).isLessThanOrEqualTo(256);
    eventually(() -> assertThat(probe.items).hasSize(3));
    assertThat(client.proxy(Desk.class, relay.target()).ask("beside")).isEqualTo("beside");

    probe.subscription.request(997);
    eventually(() -> assertThat(probe.items).hasSize(1000));
    probe.subscription.cancel();
    endless.awaitCancellation();
    // On a busy host the link may seem long, and the window is then up to twice what was taken.
    assertThat(endless.emitted.get()).isLessThanOrEqualTo(3001);
    assertThat(probe.end).isNotDone();
    assertThat(probe.brokenRules).hasValue(0);
  }

  @Test
  void aHandlerHoldsBackTheCallersProducerAndEndsItByReturning() {
    script.upload =
        items -> {
          Probe.on(items);
          return (long) endless.awaitStall();
        };
    assertThat(feed.upload(endless.of(KIB))).isLessThanOrEqualTo(256);
    endless.awaitCancellation();
  }

  @Test
  void streamsWaitForASlowConnectionWhateverTheirCreditAddsUpTo() {
    RpcClient roomyClient = rig.client();
    rig.connect(roomyClient, Wire.NATIVE, relay.target());
    Feed roomy = roomyClient.proxy(Feed.class, relay.target());
    script.download =
        () ->
            Streams.produce(
                emitter -> {
                  for (int i = 0; i < 16; i++) {
                    emitter.emit(new byte[16 * KIB]);
                    endless.emitted.incrementAndGet();
                  }
                });
    relay.hold(TO_CLIENT);
    List<Probe<byte[]>> probes =
        Stream.generate(() -> Probe.on(roomy.download())).limit(200).toList();
    probes.forEach(probe -> probe.subscription.request(Long.MAX_VALUE));

    assertThat(endless.awaitStall()).isLessThan(200 * 16 / 2);
    relay.heal();

    probes.forEach(probe -> probe.end.join());
    assertThat(probes).allMatch(probe -> probe.items.size() == 16);
  }
}
