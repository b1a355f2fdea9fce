/**
 * Writables and codecs, and what clients and servers share. This is the one module that reflects on
 * an application's classes, so a package of protocols or values is opened to it alone.
 */
@SuppressWarnings("module") // The modules that share the internals are built after this one.
module dev.writ.core {
  requires transitive org.jspecify;
  requires com.google.common;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires io.netty.transport.classes.epoll;
  requires io.netty.transport.unix.common;
  requires java.security.jgss;
  requires java.security.sasl;
  requires jdk.unsupported;
  requires org.slf4j;

  // These hold only native libraries, which Netty cannot find unless something requires them.
  requires io.netty.transport.epoll.linux.aarch_64;
  requires io.netty.transport.epoll.linux.x86_64;

  exports dev.writ.io;
  exports dev.writ.rpc;
  exports dev.writ.security;
  exports dev.writ.internal.base to
      dev.writ.client,
      dev.writ.micrometer,
      dev.writ.server;
  exports dev.writ.internal.codec.memory to
      dev.writ.client,
      dev.writ.server;
  exports dev.writ.internal.codec.classes to
      dev.writ.testkit;
  exports dev.writ.internal.codec.value to
      dev.writ.client,
      dev.writ.server,
      dev.writ.testkit;
  exports dev.writ.internal.threads to
      dev.writ.client,
      dev.writ.server;
  exports dev.writ.internal.message to
      dev.writ.client,
      dev.writ.server;
  exports dev.writ.internal.transport to
      dev.writ.client,
      dev.writ.server;
  exports dev.writ.internal.ring to
      dev.writ.client,
      dev.writ.server;
  exports dev.writ.internal.hadoop to
      dev.writ.client,
      dev.writ.server;
  exports dev.writ.internal.protocol to
      dev.writ.client,
      dev.writ.server,
      dev.writ.testkit;
  exports dev.writ.internal.schema to
      dev.writ.server,
      dev.writ.testkit;
  exports dev.writ.internal.call to
      dev.writ.client,
      dev.writ.micrometer,
      dev.writ.server,
      dev.writ.testkit;
  exports dev.writ.internal.stream to
      dev.writ.client,
      dev.writ.server;
  exports dev.writ.internal.wire to
      dev.writ.client,
      dev.writ.server,
      dev.writ.testkit;
  exports dev.writ.internal.wire.writ to
      dev.writ.client,
      dev.writ.server;
  exports dev.writ.internal.wire.hadoop to
      dev.writ.client,
      dev.writ.server;
  exports dev.writ.internal.security to
      dev.writ.client,
      dev.writ.server;
}
