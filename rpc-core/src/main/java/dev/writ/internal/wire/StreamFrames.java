package dev.writ.internal.wire;

import dev.writ.internal.message.Payload;
import dev.writ.internal.stream.RoundTrip;
import dev.writ.internal.stream.SendPermits;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.Receiver;
import java.io.IOException;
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

  /** Whether the peer has said that it understands {@link #sendReturn}. */
  boolean canReturnCredit();

  /** Gives up this much of the credit that the peer has granted. */
  void sendReturn(long callId, int bytes);

  /** The connection's round trip, which is known once {@link #measureRoundTrip} has its answer. */
  RoundTrip roundTrip();

  /** Pings the peer, unless that was done a moment ago. */
  void measureRoundTrip();

  /**
   * Asks to send an item of this cost, or of {@link SendPermits#UNKNOWN} cost. The action runs when
   * the peer admits it, and at once if the peer is too old to be asked.
   */
  void sendNeed(long callId, int bytes, Runnable admitted);

  void forgetNeed(long callId);

  /** Takes one stream's items. */
  interface ItemReceiver extends Receiver {
    void need(SendPermits.Need need);

    void creditReturned(int bytes) throws IOException;
  }

  /** The same frames, arriving. Those of calls that have ended are ignored. */
  interface Events {
    @Nullable Receiver onItem(long callId);

    void onEnd(long callId);

    void onCredit(long callId, int bytes);
  }
}
