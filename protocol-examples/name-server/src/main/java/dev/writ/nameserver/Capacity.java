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
    long reserve = DISK_RESERVE + registry.storedBytes(); // only a snapshot can shrink the log
    if (free < reserve) {
      throw new IllegalStateException(
          "the name server's disk is full: %d bytes are free, and it keeps %d in reserve"
              .formatted(free, reserve));
    }
    if (registry.footprint() > heapBytes / 3 * 2) {
      throw new IllegalStateException(
          "the name server is full: its %d names take two thirds of its %d MiB heap; raise -Xmx"
              .formatted(registry.nameCount(), heapBytes >> 20));
    }
  }

  /**
   * A snapshot that filled the disk, even for a moment, could make the log fail. One still fits
   * when binds have just stopped.
   */
  boolean hasRoomForSnapshot() {
    return freeDiskBytes.getAsLong() > DISK_RESERVE / 2 + registry.storedBytes();
  }
}
