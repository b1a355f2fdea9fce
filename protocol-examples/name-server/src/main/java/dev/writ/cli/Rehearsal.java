package dev.writ.cli;

import dev.writ.names.Entry;
import dev.writ.names.protocol.MemberStatus;
import dev.writ.rpc.Protocol;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.util.List;

/**
 * Runs the commands that people wait for, against a server of its own on loopback. The launcher
 * saves the classes that this loads, so that later commands start sooner.
 */
final class Rehearsal {
  /** As much of the name server as a look-up needs. */
  @Protocol(name = "writ.names", version = 1)
  interface Lookups {
    default List<Entry> lookup(String name) {
      return List.of(Entry.of(name, "localhost:1"));
    }

    default MemberStatus status() {
      return new MemberStatus("localhost:1", MemberStatus.Role.LEADER, List.of(), 1, 1, 1, 0, 0);
    }
  }

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    try (RpcServer server = RpcServer.builder().serve(Lookups.class, new Lookups() {}).start()) {
      run("names", "lookup", "/a", "--server", server.target());
      run("names", "lookup", "/a", "--server", server.target(), "--json");
      run("call", server.target(), "Health.check");
      Writ.main(new String[] {"health", server.target()});
    }
  }

  private static void run(String... command) throws IOException {
    if (Writ.run(System.out, System.err, command) != 0) {
      throw new IOException("writ " + String.join(" ", command) + " failed");
    }
  }
}
