package dev.writ.internal.ring;

import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Bounds and counts the connections of one client or server that share memory. Thread-safe. */
public final class SharedConnections {
  final boolean enabled;

  /** One for each file, from before it is opened until it is closed. */
  final Semaphore permits;

  final AtomicInteger sharing = new AtomicInteger();

  /** For work on files, which would hold up an event loop. */
  final Executor blocking;

  public SharedConnections(int most, Executor blocking) {
    this.enabled = most > 0;
    this.permits = new Semaphore(most);
    this.blocking = blocking;
  }

  /** How many connections move their bytes through rings now. */
  public int count() {
    return sharing.get();
  }
}
