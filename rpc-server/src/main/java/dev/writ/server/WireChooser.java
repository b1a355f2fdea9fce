package dev.writ.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.writ.internal.message.Failure;
import dev.writ.internal.wire.ForeignProtocols;
import dev.writ.internal.wire.ServerSession;
import dev.writ.internal.wire.ServerWire;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;

/**
 * A connection's session until its first four bytes have chosen a wire. Owned by the event loop.
 */
final class WireChooser implements ServerSession {
  private final ServerConnection connection;
  private final List<ServerWire> wires;
  private final byte[] magic = new byte[ServerWire.MAGIC_BYTES];
  private int length;

  WireChooser(ServerConnection connection, List<ServerWire> wires) {
    this.connection = connection;
    this.wires = wires;
  }

  @Override
  public void read(ByteBuf in) throws IOException {
    int count = Math.min(in.readableBytes(), magic.length - length);
    in.readBytes(magic, length, count);
    length += count;
    if (length < magic.length) {
      return;
    }
    ServerWire wire = ServerWire.choose(wires, received());
    if (wire == null) {
      throw new ProtocolException(ForeignProtocols.wrongClient(received(), /* hasTls= */ false));
    }
    connection.useWire(wire).read(in);
  }

  private String received() {
    return new String(magic, 0, length, ISO_8859_1);
  }

  @Override
  public void sendGoodbye(Failure failure) {
    if (length == magic.length) {
      String answer = ForeignProtocols.answer(received(), failure.message());
      connection.outbox().sendNow(out -> out.writeCharSequence(answer, ISO_8859_1));
    }
  }

  @Override
  public boolean isEstablished() {
    return false;
  }

  @Override
  public boolean sendDrain() {
    return false;
  }

  @Override
  public boolean isMidMessage() {
    return length > 0;
  }

  @Override
  public void release() {}
}
