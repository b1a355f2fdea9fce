package dev.writ.internal.wire.writ;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.base.TooLargeException;
import dev.writ.internal.codec.value.Reader;
import dev.writ.internal.codec.value.Tuple;
import dev.writ.internal.hadoop.StatedUser;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.ring.ClientSharing;
import dev.writ.internal.ring.Sharing;
import dev.writ.internal.transport.Link;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.wire.ClientSession;
import dev.writ.internal.wire.Decoder;
import dev.writ.internal.wire.ForeignProtocols;
import dev.writ.internal.wire.Login;
import dev.writ.internal.wire.OutgoingCall;
import dev.writ.internal.wire.StreamFrames;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The client's side of a native connection. Owned by its event loop. */
final class NativeClientSession extends NativeSession implements ClientSession {
  private final UUID clientId;
  private final StatedUser user;
  private final ClientSession.Events events;
  private final IdentityHashMap<RemoteMethod, Described> byMethod = new IdentityHashMap<>(4);
  private final List<Described> byIndex = new ArrayList<>();
  private OptionalLong cacheId = OptionalLong.empty();

  /** A method that the server has been told of. */
  private static final class Described {
    final int index;
    final Tuple resultType;
    Decoder result = failing(new ProtocolException("the server never described its type"));

    Described(int index, Tuple resultType) {
      this.index = index;
      this.resultType = resultType;
    }
  }

  NativeClientSession(
      Link link, NativeWire wire, UUID clientId, StatedUser user, ClientSession.Events events) {
    super(link, wire, events, 0);
    this.clientId = clientId;
    this.user = user;
    this.events = events;
  }

  @Override
  public void start(@Nullable Login login) {
    String actAs = login == null ? null : login.requestedUser(user);
    link.outbox()
        .sendNow(
            out -> {
              Frames.writePreamble(out);
              int start = Frames.begin(out, Frames.HELLO, actAs == null ? 0 : Frames.ACT_AS, 0);
              out.writeLong(clientId.getMostSignificantBits())
                  .writeLong(clientId.getLeastSignificantBits());
              Frames.writeText(out, actAs == null ? user.name() : actAs);
              Frames.end(out, start, 0);
            });
  }

  @Override
  IOException wrongPreamble(String matched, ByteBuf rest) {
    return ForeignProtocols.wrongServer(matched, rest);
  }

  @Override
  void hello(ByteBuf fields) {
    cacheId = OptionalLong.of(fields.readLong());
    if (fields.isReadable(ClientSharing.INVITATION_BYTES)
        && Sharing.of(link) instanceof ClientSharing sharing) {
      sharing.invited(fields, this::sendShare, events::onReady);
    } else {
      events.onReady();
    }
  }

  @Override
  void message(int type, int flags, long id, ByteBuf head) throws IOException {
    if (type != Frames.RESULT) {
      throw unexpected(type);
    }
    receiveMessage(head, flags, id, events.onResult(id));
  }

  @Override
  void control(int type, long id, ByteBuf fields) throws IOException {
    switch (type) {
      case Frames.FAILURE -> events.onFailure(id, Frames.readFailure(fields));
      case Frames.GOODBYE -> events.onGoodbye(Frames.readFailure(fields));
      case Frames.DRAIN -> events.onDrain();
      case Frames.RESULT_TYPE -> {
        countDescription(fields);
        Described described = byIndex.get(index(id, byIndex.size()));
        byte[] serversType = Frames.readBytes(fields);
        countMatching(described.resultType, serversType);
        described.result = decoderFor(described.resultType, serversType);
      }
      default -> throw unexpected(type);
    }
  }

  private Decoder decoderFor(Tuple ours, byte[] serversType) {
    try {
      Reader reader = ours.readerFor(serversType);
      return (message, holder) -> reader.readOne(message.inputForReader(peerClasses), holder);
    } catch (IOException mismatch) {
      return failing(mismatch);
    }
  }

  private static Decoder failing(IOException cause) {
    return (message, holder) -> {
      throw new IOException(cause.getMessage(), cause);
    };
  }

  @Override
  public Decoder resultDecoder(RemoteMethod method) {
    return requireNonNull(byMethod.get(method)).result;
  }

  @Override
  public Outbox.@Nullable Queued sendCall(OutgoingCall call) throws IOException {
    int index = describe(call.method());
    return sendMessage(
        call.id(), call.arguments().retain(), (out, id, size) -> writeCallHead(out, call, index));
  }

  private int describe(RemoteMethod method) throws TooLargeException {
    Described described = byMethod.get(method);
    if (described == null) {
      if (byIndex.size() == Frames.MOST_METHODS) {
        throw new TooLargeException(
            "a connection can carry at most " + Frames.MOST_METHODS + " different methods");
      }
      described = new Described(byIndex.size(), wire.codersOf(method).result());
      byMethod.put(method, described);
      byIndex.add(described);
      sendControl(Frames.METHOD, described.index, MethodDescription.of(method, wire)::write);
    }
    return described.index;
  }

  private static void writeCallHead(ByteBuf out, OutgoingCall call, int method) {
    OptionalLong resentUnder = call.resentUnder();
    boolean hasMetadata = !call.metadata().isEmpty();
    int flags =
        flagsOf(call.arguments().size())
            | (resentUnder.isPresent() ? Frames.RESENT : 0)
            | (hasMetadata ? Frames.HAS_METADATA : 0);
    int start = Frames.begin(out, Frames.CALL, flags, call.id());
    out.writeShort(method).writeInt(call.timeoutMillis());
    if (resentUnder.isPresent()) {
      out.writeLong(resentUnder.getAsLong());
    }
    if (hasMetadata) {
      Frames.writeEntries(out, call.metadata());
    }
    endMessageHead(out, start, call.arguments().size());
  }

  @Override
  public void sendCancel(long callId) {
    sendInOrder(Frames.CANCEL, callId, out -> {});
  }

  @Override
  public OptionalLong cacheId() {
    return cacheId;
  }

  @Override
  public StreamFrames streams() {
    return this;
  }
}
