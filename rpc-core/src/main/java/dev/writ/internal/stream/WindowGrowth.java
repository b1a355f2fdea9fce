package dev.writ.internal.stream;

import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * Finds the window that one stream needs on its link: twice what its subscriber takes in a round
 * trip. So a window that is the only limit doubles with each round trip, until the subscriber, the
 * publisher or the link can go no faster. Guarded by its {@link Window}'s monitor.
 */
final class WindowGrowth {
  private static final int HEADROOM = 2;

  /** What is left after a slow round trip. One pause of the collector should not undo it all. */
  private static final double DECAY = 0.75;

  private final RoundTrip link;
  private long size = Window.USUAL;

  /** Keeps a round trip that was measured too long, on a busy host, from making the window leap. */
  private long mostThisRound = Window.USUAL;

  private long roundStart;
  private long takenThisRound;

  WindowGrowth(RoundTrip link) {
    this.link = link;
  }

  /** Notes that the subscriber has taken so many more bytes, and returns the window it needs. */
  long afterTaking(int bytes) {
    long roundTrip = link.nanos();
    if (roundTrip == RoundTrip.UNKNOWN) {
      return Window.USUAL;
    }
    takenThisRound += bytes;
    long now = link.now();
    double rounds = (double) (now - roundStart) / roundTrip;
    if (rounds < 1) {
      size = max(size, min(HEADROOM * takenThisRound, mostThisRound));
    } else {
      double needed = max(HEADROOM * takenThisRound / rounds, size * Math.pow(DECAY, rounds));
      size = max(Window.USUAL, min((long) needed, mostThisRound));
      mostThisRound = min(HEADROOM * size, Window.LARGEST);
      roundStart = now;
      takenThisRound = 0;
    }
    return size;
  }
}
