package dev.writ.internal.ring;

import java.io.IOException;
import java.lang.invoke.VarHandle;

/**
 * A word in which one side says that it sleeps, and which the other only reads. It is 0, or a
 * number that is new for each sleep, so that one sleep costs one wake-up. Owned by the event loop.
 *
 * <p>The sleeper posts its request and then looks for work; its peer publishes work and then looks
 * for a request. With a fence between the two steps, at least one sees what the other did.
 */
final class WakeRequest {
  private final RingMemory memory;
  private final int offset;
  private long last;
  private boolean posted;

  WakeRequest(RingMemory memory, int offset) {
    this.memory = memory;
    this.offset = offset;
  }

  void post() throws IOException {
    posted = true;
    memory.set(offset, ++last);
    VarHandle.fullFence();
  }

  void withdraw() throws IOException {
    if (posted) {
      posted = false;
      memory.set(offset, 0);
      memory.surfaceFault();
    }
  }

  /** Whether the peer has posted a request since this was last true. */
  boolean take() throws IOException {
    VarHandle.fullFence();
    long request = memory.get(offset);
    if (request == 0 || request == last) {
      return false;
    }
    last = request;
    return true;
  }
}
