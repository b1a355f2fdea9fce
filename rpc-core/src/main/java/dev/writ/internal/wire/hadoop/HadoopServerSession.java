package dev.writ.internal.wire.hadoop;

import static java.util.Objects.requireNonNullElse;

import dev.writ.internal.call.Metadata;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.Payload;
import dev.writ.internal.transport.FrameReader;
import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.Request;
import dev.writ.internal.wire.ServerSession;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of a connection on Hadoop's wire. It never pings, because a Hadoop client drops
 * the connection at any frame that it did not ask for. Owned by its event loop.
 */
final class HadoopServerSession extends FrameReader implements ServerSession {
  final Link link;
  private final ServiceDirectory directory;
  private final ServerSession.Events events;
  private final OpeningReader opening;

  private String protocol = "";
  private List<HadoopService> behindProxy = List.of();

  /** Set once a call has stated a deadline, which Hadoop's own client never does. */
  private boolean clientIsWrit;

  HadoopServerSession(Link link, ServiceDirectory directory, ServerSession.Events events) {
    super(link);
    this.link = link;
    this.directory = directory;
    this.events = events;
    opening = new OpeningReader(link, events.isAuthenticated());
  }

  @Override
  public void read(ByteBuf in) throws IOException {
    opening.readPreamble(in);
    super.read(in);
  }

  /** Once the client is in, a call that is too long fails alone and its bytes are skipped. */
  @Override
  protected void checkLength(int length) throws ProtocolException {
    if (length <= 0 || (length > HEAD && !isEstablished())) {
      throw new ProtocolException("a frame claims " + length + " bytes");
    }
  }

  @Override
  protected void frame(ByteBuf head) throws IOException {
    RequestHeader header = RequestHeader.read(head);
    if (header.callId() == Frames.PING) {
      return;
    }
    if (!isEstablished()) {
      ConnectionContext context = opening.frame(header.callId(), head);
      if (context != null) {
        protocol = context.protocol();
        behindProxy = directory.behind(protocol);
      }
    } else if (header.callId() < 0) {
      throw new ProtocolException("a frame with id " + header.callId() + " is not expected here");
    } else if (header.kind() == RequestHeader.WRITABLE) {
      call(header, head);
    } else {
      sendError(
          header.callId(),
          ServiceDirectory.unknown(
              "this is a Writ server, which takes calls of Hadoop's Writable engine only, not of its protobuf engine"));
    }
  }

  private void call(RequestHeader header, ByteBuf body) throws IOException {
    int id = header.callId();
    clientIsWrit |= header.timeoutMillis() != 0;
    CallHead head;
    try {
      head = CallHead.read(new ByteBufInputStream(body));
      if (!header.metadata().isEmpty()) {
        Metadata.check(header.metadata());
      }
    } catch (IOException e) {
      sendError(
          id, HadoopError.ofCall(Failure.ofCodec("read", "the call", e, Outcome.NOT_EXECUTED)));
      return;
    }
    HadoopService service = directory.find(head.protocol(), behindProxy);
    Failure denial = events.denial(service == null ? head.protocol() : service.id(), head.method());
    if (denial != null) {
      // The denial names the protocol that the client named, so as not to reveal the service.
      Failure asAsked = events.denial(head.protocol(), head.method());
      sendError(id, HadoopError.ofCall(requireNonNullElse(asAsked, denial)));
      return;
    } else if (service == null) {
      sendError(id, directory.explainAbsence(head.protocol(), protocol));
      return;
    }
    Overloads overloads = service.find(head);
    if (overloads != null) {
      Request request = new HadoopRequest(this, header, overloads, resentUnder(header));
      receive(body, link.limits().receivedBytes(), events.onCall(request));
    } else if (VersionQueries.isQuery(head)) {
      long version = service.versionOf(protocol).orElseThrow();
      sendResult(id, VersionQueries.answer(head, version, service.fingerprints(), HEAD));
    } else {
      sendError(
          id,
          HadoopError.ofCall(Failure.refused(Status.UNIMPLEMENTED, service.explainAbsence(head))));
    }
  }

  /**
   * A retry does not say where its earlier attempts went, and most never reached a handler. So it
   * counts as resent to this server, which runs it unless it remembers it or may have forgotten it.
   */
  private OptionalLong resentUnder(RequestHeader header) {
    UUID clientId = header.clientId();
    return header.retryCount() > 0 && clientId != null
        ? OptionalLong.of(events.cacheId(clientId))
        : OptionalLong.empty();
  }

  @Nullable String claimedUser() {
    return opening.claimedUser();
  }

  void sendResult(int callId, Payload result) {
    send(ResponseHeader.success(callId), result);
  }

  void sendError(int callId, HadoopError error) {
    send(new ResponseHeader(callId, error, false), Payload.empty());
  }

  private void send(ResponseHeader header, Payload body) {
    link.outbox()
        .send(header.callId(), (out, id, size) -> header.writeFrame(out, size), body, null);
  }

  @Override
  public void sendGoodbye(Failure failure) {
    if (!opening.sendRefusal()) {
      link.outbox().sendNow(out -> HadoopDialect.SERVER.writeRefusal(out, failure));
    }
  }

  @Override
  public boolean isEstablished() {
    return opening.isOver();
  }

  /** Returns false, since not every Writ client heeds the notice, and Hadoop's never get it. */
  @Override
  public boolean sendDrain() {
    if (clientIsWrit) {
      link.outbox().sendNow(out -> ResponseHeader.success(Frames.DRAIN).writeFrame(out, 0));
    }
    return false;
  }
}
