package dev.writ.internal.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.writ.internal.message.Failure;
import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.Dialect;
import dev.writ.internal.wire.ForeignProtocols;
import dev.writ.internal.wire.HandshakeException;
import dev.writ.internal.wire.SaslMessage;
import dev.writ.internal.wire.ServerWire;
import dev.writ.rpc.Status;
import dev.writ.security.Caller;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.unix.Errors.NativeIoException;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A server's TLS, SASL and rules for one connection. The wire's session sees its first byte only
 * when all three are passed, and then sees a connection that never had SASL. Owned by the event
 * loop.
 */
final class ServerHandshake extends Handshake {
  private static final int TLS_HANDSHAKE_RECORD = 0x16;

  private enum Stage {
    FIRST_BYTE,
    TLS,
    PREAMBLE,
    SASL,
    GREETING
  }

  private final HandshakePool pool;
  private final ServerPolicy policy;
  private final ReviewedConnection connection;
  private final HandshakeByteLimit byteLimit;
  private Stage stage = Stage.FIRST_BYTE;
  private @Nullable SslHandler tlsHandler;
  private String magic = "";
  private @Nullable Dialect dialect;
  private boolean preambleSent;
  private @Nullable SaslAcceptor sasl;
  private boolean afterSasl;
  private @Nullable Caller caller;
  private Evidence evidence = Evidence.NONE;

  ServerHandshake(HandshakePool pool, Link link, ReviewedConnection connection) {
    super(link, pool.blocking);
    this.pool = pool;
    this.policy = pool.policy;
    this.connection = connection;
    this.byteLimit = new HandshakeByteLimit(link);
  }

  void start() {
    enter();
    addBelow(byteLimit);
  }

  @Override
  boolean advance() throws IOException {
    return received.isReadable()
        && switch (stage) {
          case FIRST_BYTE -> readFirstByte();
          case TLS -> false;
          case PREAMBLE -> readPreamble();
          case SASL -> readSasl();
          case GREETING -> readGreeting();
        };
  }

  private boolean readFirstByte() {
    pool.began(link);
    Tls tls = policy.tls();
    if (tls != null && received.getByte(0) == TLS_HANDSHAKE_RECORD) {
      stage = Stage.TLS;
      offLoop(() -> tls.newHandler(null, -1, blocking), this::encrypt);
    } else {
      stage = Stage.PREAMBLE; // If TLS is due, the client is told so on its own wire.
    }
    return true;
  }

  private void encrypt(SslHandler tls) {
    ByteBuf clientHello = Unpooled.copiedBuffer(received);
    received.clear();
    startTls(
        tls,
        () -> {
          tlsHandler = tls;
          stage = Stage.PREAMBLE;
        });
    context().pipeline().context(byteLimit).fireChannelRead(clientHello).fireChannelReadComplete();
  }

  private boolean readPreamble() throws IOException {
    if (dialect == null) {
      if (received.readableBytes() < ServerWire.MAGIC_BYTES) {
        return false;
      }
      magic = received.toString(received.readerIndex(), ServerWire.MAGIC_BYTES, ISO_8859_1);
      ServerWire wire = ServerWire.choose(pool.wires, magic);
      if (wire == null) {
        throw new HandshakeException(ForeignProtocols.wrongClient(magic, policy.tls() != null));
      }
      dialect = wire.dialect();
    }
    int length = dialect.clientPreamble(/* withSasl= */ false).length;
    if (received.readableBytes() < length) {
      return false;
    }
    dialect.checkClientPreamble(received.readSlice(length));
    if (!afterSasl) {
      checkTls();
      sasl = new SaslAcceptor(policy, dialect.tokenMechanism(), tlsHandler != null);
    }
    stage = afterSasl ? Stage.GREETING : Stage.SASL;
    return true;
  }

  /** Waits until the wire is known, so that a refusal can give its reason. */
  private void checkTls() throws IOException {
    if (policy.tls() != null && tlsHandler == null) {
      throw new HandshakeException("the server requires TLS");
    }
    if (policy.clientCertificates()) {
      String name =
          Tls.peerCertificate(requireNonNull(tlsHandler)).getSubjectX500Principal().getName();
      if (name.isEmpty()) {
        throw new HandshakeException("the client's certificate has no subject to name it by");
      }
      caller = new Caller(name, Caller.Proof.CERTIFICATE, Optional.empty());
      evidence = requireNonNull(policy.tls()).evidenceOfClient(tlsHandler);
    }
  }

  private boolean readSasl() throws IOException {
    ByteBuf frame = peekFrame();
    if (frame == null) {
      return false;
    }
    SaslAcceptor exchange = requireNonNull(sasl);
    SaslMessage message = requireNonNull(dialect).readSasl(frame);
    if (message != null) {
      consume(frame);
      offLoop(() -> exchange.answer(message), this::answer);
    } else if (policy.needsSasl()) {
      throw new HandshakeException(exchange.demand());
    } else {
      authenticated();
      stage = Stage.GREETING;
    }
    return true;
  }

  private void answer(SaslMessage answer) throws IOException {
    Dialect wire = requireNonNull(dialect);
    SaslAcceptor exchange = requireNonNull(sasl);
    boolean success = answer.step() == SaslMessage.Step.SUCCESS;
    if (success) {
      checkNothingCameEarly();
    }
    reply(out -> wire.writeSasl(out, answer));
    if (success) {
      protect(wire, exchange.layer());
      caller = policy.needsSasl() ? requireNonNull(exchange.caller()) : caller;
      evidence = evidence.and(exchange.evidence());
      authenticated();
      afterSasl = true;
      preambleSent = !wire.restartsAfterSasl();
      stage = wire.restartsAfterSasl() ? Stage.PREAMBLE : Stage.GREETING;
    }
  }

  private void authenticated() {
    context().pipeline().remove(byteLimit);
    pool.ended(link);
  }

  private boolean readGreeting() throws IOException {
    ByteBuf frame = peekFrame();
    if (frame == null) {
      return false;
    }
    Dialect.Greeting greeting =
        requireNonNull(dialect).readGreeting(frame, afterSasl && policy.needsSasl());
    String requested = greeting.requestedUser();
    Caller proven = caller;
    if (proven == null && requested != null) {
      throw new HandshakeException(
          Status.PERMISSION_DENIED,
          "the server knows no callers, so none may act as another",
          null);
    } else if (proven == null) {
      handOver(); // Only TLS was demanded.
    } else {
      offLoop(
          () -> policy.grantsOf(proven, requested),
          grants -> {
            AccessCheck access =
                new AccessCheck(
                    policy,
                    proven,
                    requested,
                    evidence,
                    pool.share(proven, greeting.clientId(), evidence));
            new AccessReview(pool, link, connection, access, grants).start();
            handOver();
          });
    }
    return true;
  }

  private void handOver() {
    byte[] preamble = requireNonNull(dialect).clientPreamble(/* withSasl= */ false);
    leave();
    context().fireChannelRead(Unpooled.wrappedBuffer(preamble)).fireChannelRead(received);
  }

  private void reply(Consumer<ByteBuf> frame) {
    byte[] preamble = preambleSent ? new byte[0] : requireNonNull(dialect).serverPreamble();
    preambleSent = true;
    send(out -> frame.accept(out.writeBytes(preamble)));
  }

  @Override
  void failed(Throwable cause) {
    if (cause instanceof SocketException || cause instanceof NativeIoException) {
      link.abort(cause); // The client has gone, as port scanners and health checks do.
      return;
    }
    Failure refusal = refusalFor(cause);
    pool.refused(link, refusal);
    Dialect wire = dialect;
    if (link.isOpen() && wire != null) {
      reply(out -> wire.writeRefusal(out, refusal));
    } else if (link.isOpen() && stage == Stage.PREAMBLE) {
      send(
          out ->
              out.writeCharSequence(ForeignProtocols.answer(magic, refusal.message()), ISO_8859_1));
    }
    link.closeAfterFlush(cause);
  }

  /** What a mechanism or a user's code said may hold secrets, so the client never gets it. */
  private static Failure refusalFor(Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    if (cause instanceof HandshakeException refusal) {
      return Failure.refused(refusal.status(), message).causedBy(cause);
    } else if (cause instanceof ProtocolException) {
      return Failure.refused(Status.UNAUTHENTICATED, message).causedBy(cause);
    }
    return Failure.refused(Status.UNAVAILABLE, "the server failed during the handshake")
        .causedBy(cause);
  }
}
