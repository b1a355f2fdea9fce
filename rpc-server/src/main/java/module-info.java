/** Serves implementations of plain interfaces. */
module dev.writ.server {
  requires transitive dev.writ.core;
  requires com.google.common;
  requires io.netty.buffer;
  requires io.netty.common;
  requires io.netty.transport;
  requires org.slf4j;

  exports dev.writ.server;
}
