package dev.writ.internal.wire;

import dev.writ.internal.message.Payload;
import dev.writ.internal.stream.SendPermits;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.Receiver;
import org.jspecify.annotations.Nullable;

/** The frames of streams, which are the same in both directions. Owned by the event loop. */
public interface StreamFrames {
  /**
   * Sends an item and releases it.
   *
   * @return null if it has been handed to the socket already
   */
  Outbox.@Nullable Queued sendItem(long callId, Payload item);

  void sendEnd(long callId);

  /** Lets the peer send this many more bytes of items. */
  void sendCredit(long callId, int bytes);

  /**
   * Asks to send an item of this cost, or of {@link SendPermits#UNKNOWN} cost. The action runs when
   * the peer admits it, and at once if the peer is too old to be asked.
   */
  void sendNeed(long callId, int bytes, Runnable admitted);

  void forgetNeed(long callId);

  /** Takes one stream's items. */
  interface ItemReceiver extends Receiver {
    void need(SendPermits.Need need);
  }

  /** The same frames, arriving. Those of calls that have ended are ignored. */
  interface Events {
    @Nullable Receiver onItem(long callId);

    void onEnd(long callId);

    void onCredit(long callId, int bytes);
  }
}
