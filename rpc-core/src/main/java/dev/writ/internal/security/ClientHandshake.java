package dev.writ.internal.security;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.Dialect;
import dev.writ.internal.wire.ForeignProtocols;
import dev.writ.internal.wire.HandshakeException;
import dev.writ.internal.wire.Login;
import dev.writ.internal.wire.SaslMessage;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's TLS and SASL, before its session starts. Owned by the event loop. */
final class ClientHandshake extends Handshake {
  private final ClientPolicy policy;
  private final Dialect dialect;
  private final String host;
  private final Consumer<Login> then;
  private @Nullable SaslInitiator sasl;
  private boolean negotiating;
  private boolean preambleRead;
  private Instant certificatesEnd = Instant.MAX;

  ClientHandshake(
      ClientPolicy policy,
      Link link,
      Dialect dialect,
      String host,
      Executor blocking,
      Consumer<Login> then) {
    super(link, blocking);
    this.policy = policy;
    this.dialect = dialect;
    this.host = host;
    this.then = then;
  }

  void start() {
    enter();
    attempt(
        () -> {
          sasl = new SaslInitiator(policy, dialect.tokenMechanism(), host);
          Tls tls = policy.tls();
          if (tls == null) {
            authenticate();
          } else {
            int port =
                link.channel().remoteAddress() instanceof InetSocketAddress tcp ? tcp.getPort() : 0;
            offLoop(() -> tls.newHandler(host, port, blocking), this::encrypt);
          }
        });
  }

  private void encrypt(SslHandler tls) throws IOException {
    if (received.isReadable()) {
      throw TlsFailures.notTls(); // In TLS the client speaks first.
    }
    startTls(
        tls,
        () -> {
          Tls.checkServer(tls, host);
          certificatesEnd = Tls.expiry(tls);
          authenticate();
        });
  }

  private void authenticate() {
    // In TLS 1.3 a client learns that its certificate was refused only from the next answer.
    if (policy.credentials() == null && dialect.answersGreeting()) {
      succeed();
    } else {
      negotiating = true;
      send(
          out ->
              dialect.writeSasl(
                  out.writeBytes(dialect.clientPreamble(/* withSasl= */ true)),
                  new SaslMessage(SaslMessage.Step.NEGOTIATE, null)));
    }
  }

  @Override
  boolean advance() throws IOException {
    if (!negotiating || !(preambleRead || readPreamble())) {
      return false;
    }
    ByteBuf frame = peekFrame();
    if (frame == null) {
      return false;
    }
    SaslMessage message = dialect.readSasl(frame);
    if (message == null) {
      throw new HandshakeException("the server sent an ordinary frame during the handshake");
    }
    consume(frame);
    SaslInitiator exchange = requireNonNull(sasl);
    this.<@Nullable SaslMessage>offLoop(
        () -> exchange.answer(message),
        answer -> {
          if (answer != null) {
            send(out -> dialect.writeSasl(out, answer));
          } else {
            checkNothingCameEarly();
            protect(dialect, exchange.layer());
            succeed();
          }
        });
    return true;
  }

  private boolean readPreamble() throws IOException {
    ByteBuf expected = Unpooled.wrappedBuffer(dialect.serverPreamble());
    int length = Math.min(expected.readableBytes(), received.readableBytes());
    if (!received.slice(0, length).equals(expected.slice(0, length))) {
      throw ForeignProtocols.wrongServer("", received);
    }
    preambleRead = length == expected.readableBytes();
    received.skipBytes(preambleRead ? length : 0);
    return preambleRead;
  }

  private void succeed() {
    leave();
    Instant expiry = Comparators.min(certificatesEnd, requireNonNull(sasl).expiry());
    then.accept(new Login(negotiating, policy.credentials() != null, policy.actAs(), expiry));
  }

  @Override
  void failed(Throwable cause) {
    link.abort(cause);
  }
}
