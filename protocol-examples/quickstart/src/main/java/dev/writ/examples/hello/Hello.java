package dev.writ.examples.hello;

import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import java.io.IOException;

/** Serves an interface and calls it. The two halves would usually be in different JVMs. */
public final class Hello {
  public record Greeting(String text, int length) {}

  public interface Greeter {
    Greeting greet(String name);
  }

  private Hello() {}

  public static void main(String[] arguments) throws IOException {
    Greeter service = name -> new Greeting("Hello, " + name, name.length());

    try (RpcServer server = RpcServer.builder().serve(Greeter.class, service).start();
        RpcClient client = RpcClient.builder().build()) {
      Greeter greeter = client.proxy(Greeter.class, server.target());
      System.out.println(greeter.greet("world").text());
    }
  }
}
