package dev.writ.cli.demo;

import dev.writ.cli.Writ;
import dev.writ.client.RpcClient;
import dev.writ.io.Text;
import dev.writ.names.NameClient;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A tour in four JVMs, on loopback. */
@Command(name = "demo", description = "Find two servers by name, kill one, and go on calling.")
@SuppressWarnings("NullAway.Init") // picocli sets the field
public final class DemoCommand implements Callable<Integer> {
  private static final int CALLS = 1000;

  @Spec CommandSpec spec;

  DemoCommand() {}

  @Override
  public Integer call() throws IOException {
    try (Jvms jvms = new Jvms()) {
      say("1. Starting a name server in a second JVM.");
      String data = jvms.directory().toString();
      String registry =
          Jvms.addressOf(jvms.start(Writ.class, "name-server", "--port", "0", "--data", data));
      say("   It listens on " + registry + ".");

      say(
          "2. Starting two more JVMs. Each runs names.announce(\""
              + GreeterServer.NAME
              + "\", server).");
      Process a = jvms.start(GreeterServer.class, registry, "A");
      Process b = jvms.start(GreeterServer.class, registry, "B");
      say(
          "   Server A listens on "
              + Jvms.addressOf(a)
              + ", server B on "
              + Jvms.addressOf(b)
              + ".");

      try (NameClient names = NameClient.connect(registry);
          RpcClient client = RpcClient.builder().build()) {
        say("3. names.lookup(\"" + GreeterServer.NAME + "\")");
        names.lookup(GreeterServer.NAME).forEach(entry -> say("   " + entry));

        String target = "names://" + registry + GreeterServer.NAME;
        say("4. Calling greet(\"world\") on client.proxy(Greeter.class, \"" + target + "\").");
        Greeter greeter = client.proxy(Greeter.class, target);
        greetOften(greeter);

        say("5. Killing server A, as kill -9 does, and calling the same proxy.");
        a.destroyForcibly();
        greetOften(greeter);
      }
    }
    say("No call failed. The servers are stopped and their data is removed.");
    return 0;
  }

  private void greetOften(Greeter greeter) {
    Map<String, Integer> answers = new TreeMap<>();
    for (int i = 0; i < CALLS; i++) {
      answers.merge(greeter.greet(new Text("world")).toString(), 1, Integer::sum);
    }
    answers.forEach((answer, times) -> say("   %4d times: %s".formatted(times, answer)));
  }

  private void say(String line) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(line);
    out.flush();
  }
}
