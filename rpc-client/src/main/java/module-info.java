/** Calls a server through a proxy of a plain interface. */
module dev.writ.client {
  requires transitive dev.writ.core;
  requires com.google.common;
  requires io.netty.buffer;
  requires io.netty.common;
  requires io.netty.transport;
  requires org.slf4j;

  exports dev.writ.client;

  uses dev.writ.client.Resolver;
}
