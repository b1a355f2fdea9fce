package dev.writ.internal.ring;

import dev.writ.internal.transport.Link;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.util.AttributeKey;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;

/** The server's part in sharing: it says that it can, and answers each offer. */
public final class ServerSharing extends Sharing {
  private static final AttributeKey<SocketId> LISTENER =
      AttributeKey.valueOf(ServerSharing.class, "listener");

  private final SocketId listener;
  private Sender sender = fields -> {};

  private ServerSharing(Link link, SharedConnections connections, SocketId listener) {
    super(link, connections);
    this.listener = listener;
  }

  /** Marks the connections that will be accepted at this Unix socket, which must be bound. */
  public static void allowAt(Path socket, ServerBootstrap bootstrap) {
    try {
      if (RingFiles.areSupported()) {
        bootstrap.childAttr(LISTENER, SocketId.of(socket));
      }
    } catch (IOException removed) {
      // Then nobody can connect either.
    }
  }

  /** Lets a new connection share, if it is marked. */
  public static void install(Link link, SharedConnections connections) {
    if (connections.enabled && link.channel().hasAttr(LISTENER)) {
      SocketId listener = link.channel().attr(LISTENER).get();
      link.channel().pipeline().addFirst(new ServerSharing(link, connections, listener));
    }
  }

  /** Appends the fields by which the server's greeting invites offers. */
  public void invite(ByteBuf greeting, Sender answers) {
    sender = answers;
    listener.write(greeting);
  }

  @Override
  public void onFrame(ByteBuf fields) throws IOException {
    Offer offer = Offer.read(fields);
    if (!mayAcquire()) {
      throw new ProtocolException("the client offers shared memory twice");
    }
    acquire(() -> RingFiles.open(offer));
  }

  @Override
  void acquired(RingFile file) {
    divert(file.memory, Layout.TO_SERVER, Layout.TO_CLIENT);
    sender.send(out -> out.writeBoolean(true));
  }

  @Override
  void notAcquired() {
    sender.send(out -> out.writeBoolean(false));
  }
}
