package dev.writ.benchmarks.rpc.peers;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.WritableRpcEngine;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;

/** Hadoop's WritableRpcEngine: one reader, one handler, four connections, one Writable a call. */
@SuppressWarnings("deprecation") // The engine is.
public final class Hadoop implements Framework {
  private static final int CONNECTIONS = 4;
  private static final int SLOW_HANDLERS = 64;

  /** The protocol. */
  public interface Echo {
    long versionID = 1;

    Message echo(Message request) throws IOException;
  }

  /** Its one Writable. */
  public static final class Message extends HandWritten implements Writable {
    public Message() {}

    Message(Shape shape, Object value) {
      super(shape, value);
    }
  }

  private final Configuration configuration = new Configuration();

  public Hadoop() {
    RPC.setProtocolEngine(configuration, Echo.class, WritableRpcEngine.class);
    // Above this size the server logs each reply and drops its buffer.
    configuration.setInt("ipc.server.max.response.size", MAX_MESSAGE_BYTES);
    // Connections outlast the turns of the other peers.
    configuration.setInt("ipc.client.connection.maxidletime", Integer.MAX_VALUE / 2);
  }

  @Override
  public Server serve(Condition condition) throws IOException {
    boolean slow = condition == Condition.SLEEPING_HANDLERS || condition.isMixed();
    RPC.Server server =
        new RPC.Builder(configuration)
            .setProtocol(Echo.class)
            .setInstance(handler(condition))
            .setBindAddress(HOST)
            .setNumReaders(1)
            .setNumHandlers(slow ? SLOW_HANDLERS : 1)
            .build();
    server.start();
    return new Server(server.getPort(), server::stop);
  }

  static Echo handler(Condition condition) {
    return request -> {
      condition.handle(request.value());
      return request;
    };
  }

  @Override
  public Client connect(int port, Condition condition) {
    return new Client() {
      private final List<Echo> proxies = new ArrayList<>();
      private int callers;

      @Override
      public Caller caller(Shape shape) throws IOException {
        if (proxies.size() < CONNECTIONS) {
          proxies.add(newProxy(port));
        }
        Echo proxy = proxies.get(callers++ % CONNECTIONS);
        return request -> proxy.echo(new Message(shape, request)).value();
      }

      @Override
      public void close() {
        proxies.forEach(RPC::stopProxy);
      }
    };
  }

  /** Hadoop keeps a connection for each user object. */
  private Echo newProxy(int port) throws IOException {
    return RPC.getProxy(
        Echo.class,
        Echo.versionID,
        Framework.address(port),
        UserGroupInformation.createRemoteUser("benchmark"),
        configuration,
        NetUtils.getDefaultSocketFactory(configuration));
  }
}
