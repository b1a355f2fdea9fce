package dev.writ.benchmarks.rpc.peers;

import com.google.common.io.Closer;
import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TServerSocket.ServerSocketTransportArgs;
import org.apache.thrift.transport.TServerTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFastFramedTransport;

/** Thrift's thread-pool server, fast framed transport and binary protocol; a socket per caller. */
public final class Thrift implements Framework {
  private static final int BACKLOG = 1024;

  private final boolean views;
  private final boolean unix;

  private Thrift(boolean views, boolean unix) {
    this.unix = unix;
    this.views = views;
  }

  /** Gives handlers and callers arrays that they may keep, as the other frameworks do. */
  public static Framework withArrays() {
    return new Thrift(/* views= */ false, /* unix= */ false);
  }

  /** Gives them binary values as views of the transport's buffer, valid until the next message. */
  public static Framework withViews() {
    return new Thrift(/* views= */ true, /* unix= */ false);
  }

  public static Framework onUnixSockets() {
    return new Thrift(/* views= */ false, /* unix= */ true);
  }

  @Override
  public Server serve(Condition condition) throws TException, IOException {
    if (unix) {
      int number = LocalPaths.newNumber();
      return serve(new ThriftUnixSockets(LocalPaths.socket(number)), number, condition);
    }
    TServerSocket listener =
        new TServerSocket(
            new ServerSocketTransportArgs()
                .bindAddr(Framework.address(0))
                .clientTimeout(0)
                .backlog(BACKLOG));
    return serve(listener, listener.getServerSocket().getLocalPort(), condition);
  }

  private Server serve(TServerTransport listener, int port, Condition condition) {
    TServer server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(listener)
                .transportFactory(new TFastFramedTransport.Factory())
                .protocolFactory(new TBinaryProtocol.Factory())
                .processor((in, out) -> process(in, out, condition)));
    new Thread(server::serve, "acceptor").start();
    return new Server(port, server::stop);
  }

  private void process(TProtocol in, TProtocol out, Condition condition) throws TException {
    TMessage call = in.readMessageBegin();
    Shape shape = Shape.valueOf(call.name);
    Object reply = condition.handle(readBody(shape, in));
    send(new TMessage(call.name, TMessageType.REPLY, call.seqid), shape, reply, out);
  }

  @Override
  public Client connect(int port, Condition condition) {
    Closer transports = Closer.create();
    return new Client() {
      @Override
      public Caller caller(Shape shape) throws TException, IOException {
        // A socket with a timeout would poll before each read.
        TTransport socket =
            unix
                ? ThriftUnixSockets.connect(LocalPaths.socket(port))
                : new TSocket(new TConfiguration(), HOST, port, 0);
        TTransport transport = transports.register(new TFastFramedTransport(socket));
        transport.open();
        TProtocol protocol = new TBinaryProtocol(transport);
        return request -> {
          send(new TMessage(shape.name(), TMessageType.CALL, 0), shape, request, protocol);
          protocol.readMessageBegin();
          Object reply = readBody(shape, protocol);
          // A view is checked here, since only a copy would equal the request.
          return reply instanceof ByteBuffer view && view.equals(ByteBuffer.wrap((byte[]) request))
              ? request
              : reply;
        };
      }

      @Override
      public void close() throws IOException {
        transports.close();
      }
    };
  }

  private static void send(TMessage header, Shape shape, Object value, TProtocol out)
      throws TException {
    out.writeMessageBegin(header);
    ThriftStructs.write(shape, value, out);
    out.writeMessageEnd();
    out.getTransport().flush();
  }

  private Object readBody(Shape shape, TProtocol in) throws TException {
    Object value =
        views && shape == Shape.BYTES ? ThriftStructs.readView(in) : ThriftStructs.read(shape, in);
    in.readMessageEnd();
    return value;
  }
}
