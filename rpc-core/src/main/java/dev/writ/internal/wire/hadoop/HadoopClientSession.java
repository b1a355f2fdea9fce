package dev.writ.internal.wire.hadoop;

import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.transport.FrameReader;
import dev.writ.internal.transport.Link;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.wire.ClientSession;
import dev.writ.internal.wire.Decoder;
import dev.writ.internal.wire.ForeignProtocols;
import dev.writ.internal.wire.Login;
import dev.writ.internal.wire.OutgoingCall;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The client's side of a connection on Hadoop's wire. Owned by its event loop. */
final class HadoopClientSession extends FrameReader implements ClientSession {
  /** Text and TLS begin with at least this byte, which as a length would be over 300 MB. */
  private static final int LOWEST_FOREIGN_BYTE = 0x15;

  private final Link link;
  private final HadoopClientWire wire;
  private final UUID clientId;
  private final ClientSession.Events events;
  private boolean started;
  private boolean heard;

  HadoopClientSession(
      Link link, HadoopClientWire wire, UUID clientId, ClientSession.Events events) {
    super(link);
    this.link = link;
    this.wire = wire;
    this.clientId = clientId;
    this.events = events;
  }

  /** The server acknowledges nothing, so calls follow at once. */
  @Override
  public void start(@Nullable Login login) {
    started = true;
    if (login == null || !login.afterSasl()) {
      link.outbox().sendNow(out -> out.writeBytes(Frames.preamble(/* withSasl= */ false)));
    }
    sendControl(Frames.CONTEXT, wire.context(login)::write);
    events.onReady();
  }

  private void sendControl(int id, Consumer<ByteBuf> body) {
    link.outbox()
        .sendNow(
            out -> {
              int start = Frames.begin(out);
              RequestHeader.ofControl(id, clientId).write(out);
              body.accept(out);
              Frames.end(out, start, 0);
            });
  }

  @Override
  public Outbox.@Nullable Queued sendCall(OutgoingCall call) throws IOException {
    if (!call.metadata().isEmpty()) {
      RequestHeader.check(call.metadata());
    }
    return link.outbox()
        .send(
            call.id(),
            (out, id, size) -> writeCallHead(out, call),
            call.arguments().retain(),
            null);
  }

  private void writeCallHead(ByteBuf out, OutgoingCall call) {
    int start = Frames.begin(out);
    new RequestHeader(
            RequestHeader.WRITABLE,
            (int) call.id(),
            clientId,
            0,
            call.timeoutMillis(),
            call.metadata())
        .write(out);
    Frames.end(out, start, call.arguments().size());
  }

  @Override
  public void read(ByteBuf in) throws IOException {
    if (!heard && in.isReadable()) {
      heard = true;
      int first = in.getUnsignedByte(in.readerIndex());
      if (first >= LOWEST_FOREIGN_BYTE && first > link.limits().messageBytes() >> 24) {

        throw first == 0xff
            ? new ProtocolException("the server speaks a version of Hadoop's wire before 9")
            : ForeignProtocols.wrongServer("", in);
      }
    }
    super.read(in);
  }

  @Override
  protected void checkLength(int length) throws ProtocolException {
    if (length <= 0) {
      throw new ProtocolException("a frame claims " + length + " bytes");
    }
  }

  @Override
  protected void frame(ByteBuf head) throws IOException {
    int start = head.readerIndex();
    boolean headerIsHere = Proto.readVarint(head) <= head.readableBytes();
    head.readerIndex(start);
    int limit = link.limits().messageBytes();
    if (headerIsHere) {
      receive(head, limit, answer(ResponseHeader.read(head)));
    } else {
      receive(head, Math.max(limit, 1 << 20), this::longFrame);
    }
  }

  /** Passes on an error, or returns where the result goes. A late one goes nowhere. */
  private @Nullable Receiver answer(ResponseHeader header) {
    HadoopError error = header.error();
    int id = header.callId();
    if (error == null && id == Frames.DRAIN) {
      events.onDrain();
      return null;
    } else if (error == null) {
      return events.onResult(id);
    }

    if (id >= 0) {
      events.onFailure(id, ForeignErrors.ofCall(error, wire.classLoader()));
    }
    if (header.isFatal()) {
      events.onGoodbye(ForeignErrors.ofConnection(error, id));
    }
    return null;
  }

  @Override
  public Decoder resultDecoder(RemoteMethod method) {
    return wire.resultDecoder(method);
  }

  /** This wire has no frame for cancelling. A Writ server still stops at the deadline. */
  @Override
  public void sendCancel(long callId) {}

  @Override
  public void ping() {
    if (started) {
      sendControl(Frames.PING, out -> {});
    }
  }

  /** Reads a frame whose header was too long to come as one head, as with a stack trace. */
  private void longFrame(Payload whole) throws IOException {
    ByteBuf frame = Unpooled.wrappedBuffer(whole.moveToHeap().bytes());
    Receiver receiver = answer(ResponseHeader.read(frame));
    if (receiver != null) {
      receiver.accept(Payload.of(ByteBufUtil.getBytes(frame)));
    }
  }
}
