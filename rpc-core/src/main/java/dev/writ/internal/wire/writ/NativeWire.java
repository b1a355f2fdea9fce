package dev.writ.internal.wire.writ;

import dev.writ.internal.codec.value.Tuple;
import dev.writ.internal.codec.value.Values;
import dev.writ.internal.hadoop.StatedUser;
import dev.writ.internal.message.MessageOutput;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.MethodCoders;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.protocol.RemoteMethod;
import dev.writ.internal.protocol.Services;
import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.ClientSession;
import dev.writ.internal.wire.ClientWire;
import dev.writ.internal.wire.Dialect;
import dev.writ.internal.wire.ServerWire;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The native wire of one client or server, with the coders of its methods. Thread-safe. */
public final class NativeWire {
  private static final Dialect DIALECT = new NativeDialect();

  final Values values;

  private final Map<RemoteMethod, MethodCoders> coders = new ConcurrentHashMap<>();

  public NativeWire(Values values) {
    this.values = values;
  }

  /** Throws the protocol's declaration error if any of its types cannot be sent. */
  public void bind(ProtocolModel protocol) {
    MethodCoders.checkSendable(protocol);
    protocol.methods().forEach(this::codersOf);
  }

  MethodCoders codersOf(RemoteMethod method) {
    MethodCoders bound = coders.get(method); // Unlike computeIfAbsent, this never locks.
    return bound != null ? bound : coders.computeIfAbsent(method, MethodCoders::of);
  }

  public ClientWire forClient(int messageLimit, StatedUser user) {
    return new ClientWire() {
      @Override
      public Payload writeArguments(RemoteMethod method, @Nullable Object[] arguments)
          throws IOException {
        try (MessageOutput out = MessageOutput.open(messageLimit)) {
          codersOf(method).arguments().write(arguments, out);
          return out.finish();
        }
      }

      @Override
      public Payload writeItem(RemoteMethod method, Object item) throws IOException {
        return writeOne(codersOf(method).streamItem(), item, messageLimit, null);
      }

      @Override
      public long callId(long n) {
        return n;
      }

      @Override
      public ClientSession open(Link link, UUID clientId, ClientSession.Events events) {
        return new NativeClientSession(link, NativeWire.this, clientId, user, events);
      }

      @Override
      public Dialect dialect() {
        return DIALECT;
      }
    };
  }

  public static ServerWire forServer(Values values, Services services) {
    NativeWire wire = new NativeWire(values);
    services.all().forEach(service -> wire.bind(service.protocol()));
    return new ServerWire(
        DIALECT, (link, events) -> new NativeServerSession(link, wire, services, events));
  }

  /** Encodes a result or a stream item. */
  static Payload writeOne(
      Tuple type, @Nullable Object value, int limit, MessageOutput.@Nullable Meter meter)
      throws IOException {
    try (MessageOutput out = MessageOutput.open(limit, meter)) {
      type.writeOne(value, out);
      return out.finish();
    }
  }
}
