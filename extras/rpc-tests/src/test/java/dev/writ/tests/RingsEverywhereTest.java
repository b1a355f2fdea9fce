package dev.writ.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.testkit.LocalServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The other suites would pass on their sockets too, so this shows that they are on rings. */
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = "writ.sharing.always", matches = "true")
class RingsEverywhereTest {
  interface Idle {
    void rest();
  }

  @RegisterExtension final Loopback rpc = new Loopback();
  @RegisterExtension final LocalServer kits = LocalServer.serving(Idle.class, () -> {});

  @Test
  void aConnectionSharesByItsFirstCall() {
    rpc.connect(Idle.class, () -> {}).rest();
    rpc.client().proxy(Idle.class, kits.target()).rest();
    assertThat(rpc.client().load().sharedConnections()).isEqualTo(2);
  }
}
