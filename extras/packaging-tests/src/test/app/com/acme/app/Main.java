package com.acme.app;

import com.acme.greeter.Greeter;
import dev.writ.client.RpcClient;
import dev.writ.io.MapWritable;
import dev.writ.io.Text;
import dev.writ.micrometer.RpcObservations;
import dev.writ.names.Lease;
import dev.writ.names.NameClient;
import dev.writ.rpc.Health;
import dev.writ.server.RpcServer;
import dev.writ.testkit.ForkedServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An application that uses every library. Its argument is the address of a name server. */
public final class Main {
  public static void main(String[] args) throws Exception {
    MeterRegistry meters = new SimpleMeterRegistry();
    ObservationRegistry observations = ObservationRegistry.create();
    observations
        .observationConfig()
        .observationHandler(DefaultMeterObservationHandler.builder(meters).build());

    try (RpcServer server = RpcServer.builder().serve(Greeter.class, new Host()).start();
        RpcClient client =
            RpcClient.builder().intercept(RpcObservations.forClient(observations)).build();
        NameClient names = NameClient.connect(args[0]);
        Lease lease = names.announce("/greeter", server);
        ForkedServer forked = ForkedServer.serving(Greeter.class, Host.class).start()) {
      System.out.println(tour(client.proxy(Greeter.class, "names://" + args[0] + "/greeter")));
      System.out.println("forked: " + forked.proxy(Greeter.class).greet("kit").text());
      System.out.println("health: " + client.proxy(Health.class, server.target()).check());
      System.out.println("timed: " + (meters.get("rpc.client.call.duration").timer().count() > 0));
      System.out.println("epoll: " + isMapped("netty_transport_native_epoll"));
    }
  }

  public static List<Object> tourAlone() throws Exception {
    try (RpcServer server = RpcServer.builder().serve(Greeter.class, new Host()).start();
        RpcClient client = RpcClient.builder().build()) {
      return tour(client.proxy(Greeter.class, server.target()));
    }
  }

  private static List<Object> tour(Greeter greeter) throws Exception {
    List<Object> seen = new ArrayList<>();
    seen.add(greeter.greet("world").text());
    seen.add(greeter.moodOf("world"));
    seen.add(greeter.echo(new Greeter.Gift(1)).get());
    MapWritable box = new MapWritable();
    box.put(new Text("inside"), new Greeter.Gift(2));
    seen.add(((MapWritable) greeter.echo(box).get()).get(new Text("inside")));
    try {
      greeter.greet("");
    } catch (Greeter.Unwelcome e) {
      seen.add(e.getMessage());
    }
    return seen;
  }

  private static boolean isMapped(String library) throws Exception {
    Path maps = Path.of("/proc/self/maps");
    return Files.exists(maps) && Files.readString(maps).contains(library);
  }
}
