package dev.writ.nameserver.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterators;
import dev.writ.nameserver.cluster.CrashRecorder.Crash;
import dev.writ.nameserver.cluster.CrashRecorder.Kind;
import dev.writ.nameserver.cluster.RegistryLife.Stage;
import dev.writ.nameserver.cluster.RegistryLife.Story;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Starts members on what a kill, or a power cut, would have left at each step of a {@link
 * RegistryLife}. A short round tries a few steps.
 */
@EnabledOnOs(OS.LINUX)
@Execution(ExecutionMode.CONCURRENT)
class CrashPointTest {
  @TempDir Path dir;

  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private final List<Thread> restarts = new ArrayList<>();
  private int tried;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // each wait has its own limit
  void everyCrashLeavesMembersThatStartAndHaveAllThatWasAcknowledged() throws Exception {
    Rounds.run(this::round);
  }

  private void round(long seed, boolean full) throws Exception {
    Random random = new Random(seed);
    tried = 0;
    tryCrashes(
        random, /* alone= */ true, all -> full ? all : some(all, Stage.ALONE, Kind.POWER_CUT, 6));
    if (full) {
      // A restart mostly waits, so each stage and kind of crash has a life and ports of its own.
      for (Stage stage : EnumSet.complementOf(EnumSet.of(Stage.ALONE))) {
        for (Kind kind : Kind.values()) {
          tryCrashes(random, /* alone= */ false, all -> some(all, stage, kind, all.size()));
        }
      }
    } else {
      tryCrashes(random, /* alone= */ false, CrashPointTest::sample);
    }
    for (Thread thread : restarts) {
      thread.join();
    }
    System.out.printf("%d crashes tried%n", tried);
    assertThat(failures).isEmpty();
  }

  private void tryCrashes(Random random, boolean alone, UnaryOperator<List<Crash<Story>>> choice)
      throws Exception {
    RegistryLife life = new RegistryLife(dir, random.nextLong());
    List<Crash<Story>> all = life.record(alone);
    Collections.shuffle(all, random);
    List<Crash<Story>> chosen = choice.apply(all);
    tried += chosen.size();
    Thread thread = new Thread(() -> chosen.forEach(crash -> restart(life, crash)));
    restarts.add(thread);
    thread.start();
  }

  private void restart(RegistryLife life, Crash<Story> crash) {
    try {
      life.restartAfter(crash);
    } catch (Exception | Error e) {
      String failure =
          "%s, at %s, among %s: %s"
              .formatted(crash, Instant.now(), life.members(), Throwables.getStackTraceAsString(e));
      failures.add(failure);
      System.out.println(failure);
    }
  }

  /** The steps of a snapshot's swap, where Ratis alone goes wrong, and one of each stage. */
  private static List<Crash<Story>> sample(List<Crash<Story>> all) {
    List<Crash<Story>> sample =
        all.stream()
            .filter(crash -> crash.story().stage() == Stage.INSTALLING)
            .filter(crash -> crash.kind() == Kind.KILL && crash.step().equals("move"))
            .filter(crash -> crash.file().getFileName().toString().matches("sm|snapshot-.*"))
            .collect(Collectors.toCollection(ArrayList::new));
    assertThat(sample).hasSizeGreaterThanOrEqualTo(2);
    Iterator<Kind> kinds = Iterators.cycle(Kind.values());
    for (Stage stage : Stage.values()) {
      sample.addAll(some(all, stage, kinds.next(), 1));
    }
    return sample;
  }

  private static List<Crash<Story>> some(
      List<Crash<Story>> all, Stage stage, Kind kind, int count) {
    return all.stream()
        .filter(crash -> crash.story().stage() == stage && crash.kind() == kind)
        .limit(count)
        .toList();
  }
}
