package dev.writ.nameserver;

import dev.writ.nameserver.registry.Registry;
import java.util.function.LongSupplier;

/**
 * Refuses new entries before the disk or the heap runs out, so that the daemon keeps answering and
 * recovers by itself. Removals are never refused.
 */
record Capacity(Registry registry, LongSupplier freeDiskBytes, long heapBytes) {
  /** For a batch that is under way, removals, elections, and the log's preallocation. */
  static final long DISK_RESERVE = 4 << 20;

  void checkRoomToBind() {
    long free = freeDiskBytes.getAsLong();
    if (free < DISK_RESERVE) {
      throw new IllegalStateException(
          "the name server's disk is full: %d bytes are free, and it keeps %d in reserve"
              .formatted(free, DISK_RESERVE));
    }
    if (registry.footprint() > heapBytes / 3 * 2) {
      throw new IllegalStateException(
          "the name server is full: its %d names take two thirds of its %d MiB heap; raise -Xmx"
              .formatted(registry.nameCount(), heapBytes >> 20));
    }
  }

  /** A snapshot that filled the disk, even for a moment, could make the log fail. */
  boolean hasRoomForSnapshot() {
    return freeDiskBytes.getAsLong() > DISK_RESERVE + registry.footprint() / 2;
  }
}
