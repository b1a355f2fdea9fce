package dev.writ.internal.wire.writ;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.writ.internal.base.Printable;
import dev.writ.internal.base.Time;
import dev.writ.internal.call.Metadata;
import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.MessageOutput;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.ServedMethod;
import dev.writ.internal.protocol.Services;
import dev.writ.internal.ring.ServerSharing;
import dev.writ.internal.ring.Sharing;
import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.Request;
import dev.writ.internal.wire.ServerSession;
import dev.writ.internal.wire.StreamFrames;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The server's side of a native connection. Owned by its event loop. */
final class NativeServerSession extends NativeSession implements ServerSession {
  private final Services services;
  private final ServerSession.Events events;
  private final List<Binding> methods = new ArrayList<>();
  private final BitSet describedResults = new BitSet(0);
  private @Nullable UUID clientId;
  private @Nullable String claimedUser;

  NativeServerSession(Link link, NativeWire wire, Services services, ServerSession.Events events) {
    super(link, wire, events, Integer.BYTES);
    this.services = services;
    this.events = events;
    link.outbox().sendNow(Frames::writePreamble);
  }

  @Override
  IOException wrongPreamble(String matched, ByteBuf rest) {
    String theirs =
        matched
            + rest.readString(
                Math.min(rest.readableBytes(), Frames.PREAMBLE.length() - matched.length()),
                ISO_8859_1);
    return otherVersion(theirs);
  }

  static ProtocolException otherVersion(String theirs) {
    return new ProtocolException(
        "this server speaks " + Frames.PREAMBLE.strip() + ", not " + Printable.of(theirs.strip()));
  }

  @Override
  void hello(ByteBuf fields) {
    clientId = new UUID(fields.readLong(), fields.readLong());
    String user = Frames.readText(fields);
    claimedUser = user.isEmpty() ? null : user;
    long cacheId = events.cacheId(clientId);
    sendControl(
        Frames.HELLO,
        0,
        out -> {
          out.writeLong(cacheId);
          if (Sharing.of(link) instanceof ServerSharing sharing) {
            sharing.invite(out, this::sendShare);
          }
        });
  }

  @Override
  void control(int type, long id, ByteBuf fields) throws IOException {
    switch (type) {
      case Frames.METHOD -> {
        if (index(id, Frames.MOST_METHODS) != methods.size()) {
          throw new ProtocolException(
              "method " + id + " is described where " + methods.size() + " is next");
        }
        countDescription(fields);
        MethodDescription theirs = MethodDescription.read(fields);
        Failure denial = events.denial(theirs.protocol(), theirs.name());
        methods.add(
            denial != null
                ? new Binding.Unbound(denial)
                : Binding.of(methods.size(), theirs, services, this));
      }
      case Frames.CANCEL -> {
        abandonPartial(id);
        events.onCancel(id);
      }
      default -> throw unexpected(type);
    }
  }

  @Override
  void message(int type, int flags, long id, ByteBuf head) throws IOException {
    if (type != Frames.CALL) {
      throw unexpected(type);
    }
    int index = head.readUnsignedShort();
    if (index >= methods.size()) {
      throw new ProtocolException(
          "call " + id + " is to method " + index + ", which was never described");
    }
    long millis = head.readUnsignedInt();
    long expiry = millis == 0 ? Time.NEVER : link.now() + MILLISECONDS.toNanos(millis);
    Extras extras = Extras.read(flags, head);

    Binding binding = methods.get(index);
    if (binding instanceof Binding.Bound bound) {
      receiveMessage(head, flags, id, events.onCall(new NativeRequest(id, bound, expiry, extras)));
    } else {
      sendFailure(id, ((Binding.Unbound) binding).failure());
      receiveMessage(head, flags, id, null);
    }
  }

  private void sendFailure(long id, Failure failure) {
    sendInOrder(Frames.FAILURE, id, out -> Frames.writeFailure(out, failure));
  }

  @Override
  public boolean isEstablished() {
    return isGreeted();
  }

  @Override
  public boolean sendDrain() {
    sendControl(Frames.DRAIN, 0, out -> {});
    return true;
  }

  @Override
  public void sendGoodbye(Failure failure) {
    sendControl(Frames.GOODBYE, 0, out -> Frames.writeFailure(out, failure));
  }

  /** The fields of a CALL that most calls lack. */
  private record Extras(OptionalLong resentUnder, Map<String, String> metadata) {
    static final Extras NONE = new Extras(OptionalLong.empty(), Map.of());

    static Extras read(int flags, ByteBuf head) throws IOException {
      if ((flags & (Frames.RESENT | Frames.HAS_METADATA)) == 0) {
        return NONE;
      }
      OptionalLong resentUnder =
          (flags & Frames.RESENT) == 0 ? NONE.resentUnder : OptionalLong.of(head.readLong());
      Map<String, String> metadata =
          (flags & Frames.HAS_METADATA) == 0 ? NONE.metadata : Frames.readEntries(head);
      Metadata.check(metadata);
      return new Extras(resentUnder, metadata);
    }
  }

  private final class NativeRequest extends HeldMemory implements Request {
    private final long id;
    private final Binding.Bound binding;
    private final long expiry;
    private final Extras extras;

    NativeRequest(long id, Binding.Bound binding, long expiry, Extras extras) {
      this.id = id;
      this.binding = binding;
      this.expiry = expiry;
      this.extras = extras;
    }

    @Override
    public long id() {
      return id;
    }

    @Override
    public ServedMethod method() {
      return binding.method();
    }

    @Override
    public long expiry() {
      return expiry;
    }

    @Override
    public Map<String, String> metadata() {
      return extras.metadata;
    }

    @Override
    public @Nullable String claimedUser() {
      return claimedUser;
    }

    @Override
    public @Nullable UUID clientId() {
      return clientId;
    }

    @Override
    public OptionalLong resentUnder() {
      return extras.resentUnder;
    }

    @Override
    public @Nullable Object[] readArguments(Payload message) throws IOException {
      return binding.arguments().read(message.inputForReader(peerClasses), this);
    }

    @Override
    public @Nullable Object readItem(Payload item, @Nullable HeldMemory holder) throws IOException {
      return binding.streamItem().readOne(item.inputForReader(peerClasses), holder);
    }

    @Override
    public Payload writeResult(@Nullable Object result, MessageOutput.@Nullable Meter meter)
        throws IOException {
      return NativeWire.writeOne(binding.result(), result, link.limits().messageBytes(), meter);
    }

    @Override
    public void sendResult(Payload result) {
      describeResult();
      sendMessage(id, result, NativeSession::writeResultHead);
    }

    @Override
    public void sendFailure(Failure failure) {
      NativeServerSession.this.sendFailure(id, failure);
    }

    @Override
    public StreamFrames openStreams() {
      describeResult();
      return NativeServerSession.this;
    }

    private void describeResult() {
      if (!describedResults.get(binding.index())) {
        describedResults.set(binding.index());
        sendControl(
            Frames.RESULT_TYPE,
            binding.index(),
            out -> Frames.writeBytes(out, binding.result().description()));
      }
    }
  }
}
