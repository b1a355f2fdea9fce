package dev.writ.fuzz;

import dev.writ.internal.message.Failure;
import dev.writ.internal.protocol.ProtocolId;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.transport.Session;
import dev.writ.internal.wire.Request;
import dev.writ.internal.wire.ServerSession;
import dev.writ.internal.wire.ServerWire;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.UUID;

/** A server that sends each argument back. */
final class ServingLink extends MemoryLink implements ServerSession.Events, Session {
  private final ServerWire wire;
  private ServerSession session;
  private int magicLeft = ServerWire.MAGIC_BYTES;

  ServingLink(ServerWire wire) {
    this.wire = wire;
  }

  @Override
  public Receiver onCall(Request request) {
    return decoding(
        (message, holder) -> {
          try {
            return request.readArguments(message);
          } finally {
            request.releaseMemory();
          }
        },
        values -> answer(request, ((Object[]) values)[0]));
  }

  private static void answer(Request request, Object value) {
    try {
      request.sendResult(request.writeResult(value, null));
    } catch (IOException e) {
      request.sendFailure(Failure.thrownByHandler(e));
    }
  }

  @Override
  protected Session session() {
    return session != null ? session : this;
  }

  /** Skips the magic, by which a real server chooses the wire. */
  @Override
  public void read(ByteBuf in) throws IOException {
    int count = Math.min(magicLeft, in.readableBytes());
    in.skipBytes(count);
    magicLeft -= count;
    if (magicLeft == 0) {
      session = wire.accept(this, this);
      session.read(in);
    }
  }

  @Override
  public boolean isMidMessage() {
    return false;
  }

  @Override
  public void ping() {}

  @Override
  public boolean hasPong() {
    return false;
  }

  @Override
  public void release() {}

  @Override
  public long cacheId(UUID clientId) {
    return 1;
  }

  @Override
  public boolean isAuthenticated() {
    return false;
  }

  @Override
  public Failure denial(ProtocolId protocol, String method) {
    return null;
  }

  @Override
  public void onCancel(long callId) {}
}
