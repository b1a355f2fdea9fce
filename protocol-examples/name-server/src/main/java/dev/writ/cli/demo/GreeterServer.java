package dev.writ.cli.demo;

import dev.writ.io.Text;
import dev.writ.names.NameClient;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.io.OutputStream;

/** One of the demo's two servers. Its arguments are the registry's address and its own label. */
public final class GreeterServer {
  static final String NAME = "/demo/greeter";

  private GreeterServer() {}

  public static void main(String[] args) throws IOException {
    Greeter greeter = name -> new Text("Hello, " + name + ", from server " + args[1]);
    try (NameClient names = NameClient.connect(args[0]);
        RpcServer server =
            RpcServer.builder().bind("127.0.0.1", 0).serve(Greeter.class, greeter).start()) {
      names.announce(NAME, server);
      System.out.println("listening on " + server.target());
      System.in.transferTo(OutputStream.nullOutputStream()); // until the demo ends, however it does
    }
  }
}
