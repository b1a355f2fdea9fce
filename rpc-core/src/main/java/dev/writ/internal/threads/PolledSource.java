package dev.writ.internal.threads;

/** Input that a loop's selector does not see. Only the holder of the loop's baton calls it. */
public interface PolledSource {
  /** Handles what has arrived, and returns whether anything had. */
  boolean poll();

  /**
   * Tells the peer to wake the loop through a socket. Returns false if something has arrived
   * meanwhile, so that the loop must not sleep.
   */
  boolean prepareToSleep();

  /** The loop polls again, so the peer need not wake it. */
  void woke();
}
