package dev.writ.internal.wire.hadoop;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.hadoop.StatedUser;
import dev.writ.internal.message.MessageOutput;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.MethodCoders;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.ClientSession;
import dev.writ.internal.wire.ClientWire;
import dev.writ.internal.wire.Decoder;
import dev.writ.internal.wire.Dialect;
import dev.writ.internal.wire.Login;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Hadoop's wire for one protocol and user, since a connection states both. Immutable. */
final class HadoopClientWire implements ClientWire {
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  private record Bound(HadoopMethod method, byte[] head) {}

  private final ProtocolModel protocol;
  private final StatedUser user;
  private final int messageLimit;
  private final IdentityHashMap<RemoteMethod, Bound> methods = new IdentityHashMap<>();

  HadoopClientWire(ProtocolModel protocol, StatedUser user, int messageLimit) {
    this.protocol = protocol;
    this.user = user;
    this.messageLimit = messageLimit;
    MethodCoders.checkSendable(protocol); // A type that only this wire lacks fails only its calls.
    for (RemoteMethod method : protocol.methods()) {
      methods.put(
          method,
          new Bound(new HadoopMethod(method, protocol.policy()), CallHead.of(method).encode()));
    }
  }

  ConnectionContext context(@Nullable Login login) {
    return new ConnectionContext(login == null ? user : userAfter(login), protocol.id().name());
  }

  /** Once credentials have been shown, any name at all is a request to act as that user. */
  private @Nullable StatedUser userAfter(Login login) {
    String requested = login.requestedUser(user);
    if (login.showedCredentials()) {
      return requested == null ? null : new StatedUser(requested, null);
    }
    return requested == null
        ? user
        : new StatedUser(requested, user.realName() != null ? user.realName() : user.name());
  }

  @Override
  public Dialect dialect() {
    return HadoopDialect.CLIENT;
  }

  @Nullable ClassLoader classLoader() {
    return protocol.type().getClassLoader();
  }

  Decoder resultDecoder(RemoteMethod method) {
    return requireNonNull(methods.get(method)).method;
  }

  @Override
  public Payload writeArguments(RemoteMethod method, @Nullable Object[] arguments)
      throws IOException {
    Bound bound = requireNonNull(methods.get(method));
    bound.method.checkCarried();
    try (MessageOutput out = MessageOutput.open(messageLimit)) {
      out.write(bound.head);
      bound.method.writeArguments(out, arguments);
      return out.finish();
    }
  }

  @Override
  public long callId(long n) {
    return n & Integer.MAX_VALUE;
  }

  @Override
  public ClientSession open(Link link, UUID clientId, ClientSession.Events events) {
    return new HadoopClientSession(link, this, clientId, events);
  }
}
