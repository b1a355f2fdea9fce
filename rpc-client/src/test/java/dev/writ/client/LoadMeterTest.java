package dev.writ.client;

import static dev.writ.client.LoadMeter.Load.BUSY;
import static dev.writ.client.LoadMeter.Load.LIGHT;
import static dev.writ.client.LoadMeter.Load.SATURATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.internal.threads.Mailbox;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LoadMeterTest {
  private static final int BATCHES = 10;

  private final List<LoadMeter.Load> verdicts = new ArrayList<>();
  private final Mailbox mailbox = new Mailbox(Runnable::run);
  private long now;
  private final LoadMeter meter = new LoadMeter(mailbox, () -> now, verdicts::add);

  /** One period, in which work waits for this share of the time. */
  private void period(int percent, boolean severalThreads) {
    long step = LoadMeter.PERIOD_NANOS / BATCHES / 100;
    for (int i = 0; i < BATCHES; i++) {
      now += (100 - percent) * step;
      meter.arriving();
      meter.arriving();
      if (severalThreads) {
        CompletableFuture.runAsync(meter::arriving).join();
      }
      now += percent * step;
      mailbox.schedule();
    }
  }

  private void calls(int started, int refused) {
    for (int i = 0; i < started; i++) {
      meter.callStarted();
      if (i < refused) {
        meter.serverRefused();
      }
    }
  }

  @Test
  void eachPeriodIsJudgedByHowLongWorkWaited() {
    period(90, true);
    period(40, true);
    period(20, true);
    assertThat(verdicts).containsExactly(SATURATED, BUSY, LIGHT);
  }

  @Test
  void oneThreadCannotSaturateARouter() {
    period(100, true);
    period(100, false);
    period(40, false);
    assertThat(verdicts).containsExactly(SATURATED, BUSY, LIGHT);
  }

  @Test
  void aFloodThatServersRefuseIsNoReasonForMoreConnections() {
    calls(1000, 50);
    period(100, true);
    calls(1000, 5);
    period(100, true);
    assertThat(verdicts).containsExactly(LIGHT, SATURATED);
  }
}
