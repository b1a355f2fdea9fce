package dev.writ.server;

/**
 * Slows down a client that does not read its replies, before they can fill the memory: starts no
 * more of its handlers, and reads no more of its calls. Owned by the connection's event loop.
 */
final class CallThrottle {
  /** With this many replies unread, a client's further calls are left in its socket. */
  private static final int MOST_UNSENT = 1024;

  private final ServerConnection connection;
  private boolean readsPaused;

  /** Whether the last update found replies unsent or waiting. */
  private boolean active;

  CallThrottle(ServerConnection connection) {
    this.connection = connection;
  }

  /** Call this when the number of unsent or waiting replies may have changed. */
  void update() {
    assert connection.isOwner();
    ReplyBudget.Share budget = connection.replyBudget;
    int unsent = connection.outbox().backlog();
    boolean repliesWait = budget.waiting.get() > 0;
    if ((unsent > 0 || repliesWait || active) && connection.isOpen()) {
      active = unsent > 0 || repliesWait;
      budget.setBacklogged(unsent > 0);
      boolean nearlyFull = unsent > 0 && budget.isNearlyFull();
      readsPaused = nearlyFull || unsent >= MOST_UNSENT;
      connection.channel().config().setAutoRead(!readsPaused);
      // Waiting replies poll for room, so they may still wait after the outbox has emptied.
      connection.queue.hold(nearlyFull || repliesWait);
    }
  }

  boolean hasPausedReads() {
    return readsPaused;
  }
}
