package dev.writ.tests.security;

import static dev.writ.tests.Rings.callUntilShared;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.tests.Rings;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class SharedMemorySecurityTest extends Guarded {
  private static final String WORDS = "for your eyes only ";

  /** What the rings hold after they have carried the words. */
  private String ringsAfterCalls(RpcClient client, String user) {
    Desk desk = client.proxy(Desk.class, server.target());
    byte[] message = WORDS.repeat(40_000).getBytes(ISO_8859_1);
    Runnable call = () -> assertThat(desk.echo(message)).isEqualTo(message);
    callUntilShared(client, 1, call);
    call.run();
    assertThat(desk.whoAmI()).isEqualTo(user);
    return Rings.contents();
  }

  @Test
  void ringsHoldOnlyWhatTlsHasEncrypted() throws IOException {
    serverBuilder.bind(folder.resolve("s"));
    start(serverTls().tokens(USERS));
    assertThat(ringsAfterCalls(client(clientTls().token(ALICE)), "alice").contains(WORDS))
        .isFalse();
  }

  @Test
  void withoutTlsTheyHoldThePlainBytes() throws IOException {
    server = closing(serverBuilder.bind(folder.resolve("s")).start());
    assertThat(ringsAfterCalls(closing(RpcClient.builder().build()), "nobody").contains(WORDS))
        .isTrue();
  }
}
