package dev.writ.nameserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.writ.names.Entry;
import dev.writ.nameserver.registry.Command;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CapacityTest {
  private final Registry registry = new Registry();
  private final AtomicLong freeDisk = new AtomicLong(1 << 30);
  private final Capacity capacity = new Capacity(registry, freeDisk::get, 300);

  @Test
  void aFullDiskRefusesBindsUntilThereIsRoom() {
    freeDisk.set(1000);
    assertThatIllegalStateException()
        .isThrownBy(capacity::checkRoomToBind)
        .withMessageContaining("disk is full");
    assertThat(capacity.hasRoomForSnapshot()).isFalse();

    freeDisk.set(1 << 30);
    capacity.checkRoomToBind();
    assertThat(capacity.hasRoomForSnapshot()).isTrue();
  }

  @Test
  void bindsStopWhileASnapshotStillFits() {
    Entry wide = Entry.of("/a", "h:1").withMetadata(Map.of("k", "東".repeat(1300)));
    registry.apply(new Write(null, new Command.Bind(List.of(wide))), 1);
    freeDisk.set(Capacity.DISK_RESERVE + 3 * 1300);

    assertThatIllegalStateException()
        .isThrownBy(capacity::checkRoomToBind)
        .withMessageContaining("disk is full");
    assertThat(capacity.hasRoomForSnapshot()).isTrue();
  }

  @Test
  void onAFullDiskSnapshotsComeBeforeTheLogHasUsedTheReserve() {
    long log = Capacity.DISK_RESERVE / 3;
    assertThat(capacity.wantsSnapshot(log, 100 << 20)).isFalse();

    freeDisk.set(Capacity.DISK_RESERVE - log);
    assertThat(capacity.wantsSnapshot(log, 100 << 20)).isTrue();
    assertThat(capacity.hasRoomForSnapshot()).isTrue();
    assertThat(capacity.wantsSnapshot(0, 100 << 20)).isFalse();
  }

  @Test
  void aNearlyFullHeapRefusesBinds() {
    registry.apply(new Write(null, new Command.Bind(List.of(Entry.of("/a", "h:1")))), 1);
    assertThatIllegalStateException()
        .isThrownBy(capacity::checkRoomToBind)
        .withMessageContaining("raise -Xmx");
  }
}
