/** Runs services under test, breaks their network and checks Writables and protocols. */
module dev.writ.testkit {
  requires transitive dev.writ.client;
  requires transitive dev.writ.server;
  requires transitive org.junit.jupiter.api;
  requires static com.google.errorprone.annotations;
  requires com.google.common;
  requires io.netty.buffer;
  requires io.netty.common;

  exports dev.writ.testkit;
}
