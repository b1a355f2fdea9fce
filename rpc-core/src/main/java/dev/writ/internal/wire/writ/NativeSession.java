package dev.writ.internal.wire.writ;

import dev.writ.internal.codec.value.PeerClasses;
import dev.writ.internal.codec.value.Tuple;
import dev.writ.internal.message.Payload;
import dev.writ.internal.ring.Sharing;
import dev.writ.internal.stream.RoundTrip;
import dev.writ.internal.stream.SendPermits;
import dev.writ.internal.transport.Assembly;
import dev.writ.internal.transport.FrameReader;
import dev.writ.internal.transport.Link;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.transport.Session;
import dev.writ.internal.wire.StreamFrames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The frames that both sides of the native wire send and read alike. Owned by the event loop. */
abstract class NativeSession extends FrameReader implements Session, StreamFrames {
  private static final int MOST_DESCRIPTION_BYTES = 4 << 20;

  /** The most heap that one byte of a description takes once it is parsed. */
  private static final int PARSED_BYTE = 64;

  final Link link;
  final NativeWire wire;
  final PeerClasses peerClasses = new PeerClasses();

  private final StreamFrames.Events streamEvents;
  private final BitSet describedClasses = new BitSet(0);
  private int preambleRead;
  private boolean greeted;
  private int descriptionBytes;
  private long matchingBytes;

  /** Our types of which the peer has described another version. */
  private @Nullable Set<Tuple> matched;

  /** The one message that may be arriving in parts. */
  private @Nullable Assembly partial;

  private long partialId;

  /** What to do when the peer admits a call's item. Null until it says that it may be asked. */
  private @Nullable Map<Long, Runnable> needs;

  private @Nullable SendPermits permits;
  private @Nullable RoundTrip roundTrip;
  private boolean canReturnCredit;

  NativeSession(Link link, NativeWire wire, StreamFrames.Events streamEvents, int preambleRead) {
    super(link);
    this.link = link;
    this.wire = wire;
    this.streamEvents = streamEvents;
    this.preambleRead = preambleRead;
  }

  /** What to say of a peer that began with {@code matched} and goes on with {@code rest}. */
  abstract IOException wrongPreamble(String matched, ByteBuf rest);

  abstract void hello(ByteBuf fields) throws IOException;

  /** Reads a CALL or a RESULT, of which only one is this side's to read. */
  abstract void message(int type, int flags, long id, ByteBuf head) throws IOException;

  /** Reads a whole frame that only this side may get. */
  abstract void control(int type, long id, ByteBuf fields) throws IOException;

  static ProtocolException unexpected(int type) {
    return new ProtocolException("a frame of type " + type + " is not expected here");
  }

  final boolean isGreeted() {
    return greeted;
  }

  @Override
  public final void read(ByteBuf in) throws IOException {
    for (; preambleRead < Frames.PREAMBLE.length() && in.isReadable(); preambleRead++) {
      if (in.getByte(in.readerIndex()) != Frames.PREAMBLE.charAt(preambleRead)) {
        throw wrongPreamble(Frames.PREAMBLE.substring(0, preambleRead), in);
      }
      in.skipBytes(1);
    }
    super.read(in);
  }

  @Override
  protected final void checkLength(int length) throws ProtocolException {
    int longest = greeted ? Frames.LONGEST : HEAD;
    if (length < Frames.HEADER || length > longest) {
      throw new ProtocolException(
          "a frame claims " + length + " bytes, but must have " + Frames.HEADER + " to " + longest);
    }
  }

  @Override
  protected final void frame(ByteBuf head) throws IOException {
    int typeAndFlags = head.readUnsignedShort();
    int type = typeAndFlags >> 8;
    int flags = typeAndFlags & 0xff;
    long id = head.readLong();
    if (!greeted) {
      greeting(type, id, head);
      return;
    }
    switch (type) {
      case Frames.CALL, Frames.RESULT -> message(type, flags, id, head);
      case Frames.ITEM -> receiveMessage(head, flags, id, streamEvents.onItem(id));
      case Frames.PART -> part(id, head);
      default -> {
        if (unread(head) == head.readableBytes()) {
          whole(type, id, head);
        } else {
          // A description or a failure that is too long to have come as one head.
          receive(
              head,
              Frames.LONGEST,
              all -> whole(type, id, Unpooled.wrappedBuffer(all.moveToHeap().bytes())));
        }
      }
    }
  }

  private void greeting(int type, long id, ByteBuf fields) throws IOException {
    if (type == Frames.HELLO) {
      greeted = true;
      hello(fields);
    } else if (type == Frames.GOODBYE) {
      control(type, id, fields);
    } else if (type == Frames.SASL) {
      throw new ProtocolException("the server asks for no token or Kerberos ticket");
    } else {
      throw new ProtocolException("a frame of type " + type + " came before HELLO");
    }
  }

  private void whole(int type, long id, ByteBuf fields) throws IOException {
    switch (type) {
      case Frames.PING -> {
        if (link.channel().isWritable()) { // Otherwise other bytes are on their way.
          sendControl(Frames.PONG, id, out -> {});
        }
      }
      case Frames.PONG -> roundTrip().answered(id);
      case Frames.CLASS -> {
        countDescription(fields);
        peerClasses.define(index(id, Integer.MAX_VALUE), Frames.readText(fields));
      }
      case Frames.END -> streamEvents.onEnd(id);
      case Frames.CREDIT -> credit(id, fields);
      case Frames.RETURN -> {
        if (streamEvents.onItem(id) instanceof ItemReceiver stream) {
          stream.creditReturned(index(fields.readInt(), Integer.MAX_VALUE));
        }
      }
      case Frames.NEED -> need(id, index(fields.readInt(), Integer.MAX_VALUE));
      case Frames.ADMIT -> {
        Runnable admitted = needs == null ? null : needs.remove(id);
        if (admitted != null) {
          admitted.run();
        }
      }
      case Frames.SHARE -> {
        Sharing sharing = Sharing.of(link);
        if (sharing != null) {
          sharing.onFrame(fields);
        }
      }
      default -> {
        if (type < Frames.FIRST_OPTIONAL) {
          control(type, id, fields);
        }
      }
    }
  }

  private void credit(long id, ByteBuf fields) throws IOException {
    int bytes = index(fields.readInt(), Integer.MAX_VALUE);
    if (fields.isReadable() && fields.readBoolean() && needs == null) {
      needs = new HashMap<>();
    }
    canReturnCredit |= fields.isReadable() && fields.readBoolean();
    streamEvents.onCredit(id, bytes);
  }

  private void need(long id, int bytes) {
    if (streamEvents.onItem(id) instanceof ItemReceiver stream) {
      if (permits == null) {
        permits = new SendPermits(link.channel().eventLoop(), link.limits().bufferedBytes());
      }
      stream.need(permits.newNeed(bytes, () -> sendInOrder(Frames.ADMIT, id, out -> {})));
    }
  }

  static int index(long value, int bound) throws ProtocolException {
    if (value < 0 || value >= bound) {
      throw new ProtocolException(value + " must be at least 0 and below " + bound);
    }
    return (int) value;
  }

  /** Descriptions stay for the life of the connection, so they count against its memory. */
  final void countDescription(ByteBuf fields) throws IOException {
    if (fields.readableBytes() > MOST_DESCRIPTION_BYTES - descriptionBytes) {
      throw new ProtocolException(
          "descriptions take more than " + MOST_DESCRIPTION_BYTES + " bytes");
    }
    link.overdraw(fields.readableBytes());
    descriptionBytes += fields.readableBytes();
  }

  /**
   * Charges the connection for the reader that adapts a peer's description to ours. The first one
   * of ordinary length for each of our types is free, since all peers of that release share its
   * reader.
   */
  final void countMatching(Tuple ours, byte[] theirs) throws IOException {
    if (Arrays.equals(ours.description(), theirs)) {
      return;
    }
    if (matched == null) {
      matched = new HashSet<>();
    }
    if (!matched.add(ours) || theirs.length > ours.ordinaryLength()) {
      link.overdraw(PARSED_BYTE * theirs.length);
      matchingBytes += (long) PARSED_BYTE * theirs.length;
    }
  }

  /** Passes on the message that ends this frame, or that follows it in parts. */
  final void receiveMessage(ByteBuf head, int flags, long id, @Nullable Receiver receiver)
      throws IOException {
    int limit = link.limits().receivedBytes();
    if ((flags & Frames.IN_PARTS) == 0) {
      receive(head, limit, receiver);
      return;
    }
    int size = head.readInt();
    if (size <= 0) {
      throw new ProtocolException("a message in parts claims " + size + " bytes");
    }
    abandonPartial(partialId);
    partialId = id;
    partial = new Assembly(size, limit, link.memory(), receiver);
  }

  private void part(long id, ByteBuf head) throws IOException {
    if (partial == null || id != partialId || unread(head) > partial.missing()) {
      throw new ProtocolException(
          "a part of " + unread(head) + " bytes continues no message of call " + id);
    }
    feed(head, partial);
  }

  final void abandonPartial(long id) {
    if (partial != null && partialId == id) {
      partial.abandon();
      partial = null;
    }
  }

  @Override
  public final boolean isMidMessage() {
    return super.isMidMessage() || (partial != null && partial.missing() > 0);
  }

  @Override
  public final void release() {
    super.release();
    abandonPartial(partialId);
    link.memory().giveBack(descriptionBytes + matchingBytes);
    descriptionBytes = 0;
    matchingBytes = 0;
  }

  @Override
  public final void ping() {
    if (greeted) {
      sendControl(Frames.PING, 0, out -> {});
    }
  }

  @Override
  public final boolean hasPong() {
    return true;
  }

  @Override
  public final Outbox.@Nullable Queued sendItem(long callId, Payload item) {
    return sendMessage(callId, item, NativeSession::writeItemHead);
  }

  @Override
  public final void sendEnd(long callId) {
    sendInOrder(Frames.END, callId, out -> {});
  }

  @Override
  public final void sendCredit(long callId, int bytes) {
    sendInOrder(
        Frames.CREDIT, callId, out -> out.writeInt(bytes).writeBoolean(true).writeBoolean(true));
  }

  @Override
  public final boolean canReturnCredit() {
    return canReturnCredit;
  }

  @Override
  public final void sendReturn(long callId, int bytes) {
    sendInOrder(Frames.RETURN, callId, out -> out.writeInt(bytes));
  }

  @Override
  public final RoundTrip roundTrip() {
    if (roundTrip == null) {
      roundTrip = new RoundTrip(link.channel().eventLoop().ticker());
    }
    return roundTrip;
  }

  @Override
  public final void measureRoundTrip() {
    if (link.channel().isWritable()) { // Otherwise the ping would wait in a queue.
      roundTrip().measure(id -> sendControl(Frames.PING, id, out -> {}));
    }
  }

  @Override
  public final void sendNeed(long callId, int bytes, Runnable admitted) {
    if (needs == null) {
      admitted.run();
    } else {
      needs.put(callId, admitted);
      sendInOrder(Frames.NEED, callId, out -> out.writeInt(bytes));
    }
  }

  @Override
  public final void forgetNeed(long callId) {
    if (needs != null) {
      needs.remove(callId);
    }
  }

  /** Sends a frame that belongs to no call, ahead of whatever waits. */
  final void sendControl(int type, long id, Consumer<ByteBuf> fields) {
    link.outbox().sendNow(out -> Frames.write(out, type, id, fields));
  }

  /** Sends a frame after the call's earlier ones. */
  final void sendInOrder(int type, long callId, Consumer<ByteBuf> fields) {
    link.outbox()
        .send(
            callId, (out, id, size) -> Frames.write(out, type, id, fields), Payload.empty(), null);
  }

  final void sendShare(Consumer<ByteBuf> fields) {
    sendInOrder(Frames.SHARE, 0, fields);
  }

  static void writeResultHead(ByteBuf out, long callId, int size) {
    writeValueHead(out, Frames.RESULT, callId, size);
  }

  private static void writeItemHead(ByteBuf out, long callId, int size) {
    writeValueHead(out, Frames.ITEM, callId, size);
  }

  private static void writeValueHead(ByteBuf out, int type, long callId, int size) {
    endMessageHead(out, Frames.begin(out, type, flagsOf(size), callId), size);
  }

  final Outbox.@Nullable Queued sendMessage(long callId, Payload message, Outbox.Head head) {
    for (int index : message.classes()) {
      if (!describedClasses.get(index)) {
        describedClasses.set(index);
        sendControl(
            Frames.CLASS, index, out -> Frames.writeText(out, wire.values.className(index)));
      }
    }
    return link.outbox()
        .send(
            callId,
            head,
            message,
            flagsOf(message.size()) == 0 ? null : NativeSession::writePartHead);
  }

  static int flagsOf(int size) {
    return size > Outbox.LARGEST_WHOLE ? Frames.IN_PARTS : 0;
  }

  static void endMessageHead(ByteBuf out, int start, int size) {
    if (flagsOf(size) == 0) {
      Frames.end(out, start, size);
    } else {
      Frames.end(out.writeInt(size), start, 0);
    }
  }

  private static void writePartHead(ByteBuf out, long callId, int size) {
    Frames.end(out, Frames.begin(out, Frames.PART, 0, callId), size);
  }
}
