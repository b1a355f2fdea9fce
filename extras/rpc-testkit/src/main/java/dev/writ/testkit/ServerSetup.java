package dev.writ.testkit;

import dev.writ.server.RpcServer;

/** Says what a server under test serves. It is run again for each restart. */
@FunctionalInterface
public interface ServerSetup {
  /** The builder is already bound to a loopback port, and the kit starts it. */
  void configure(RpcServer.Builder server) throws Exception;

  /** For what needs the running server, such as announcing it. The test waits for this too. */
  default void started(RpcServer server) throws Exception {}
}
