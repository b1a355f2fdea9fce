package dev.writ.internal.security;

import dev.writ.internal.transport.Link;
import dev.writ.internal.wire.Dialect;
import dev.writ.internal.wire.Login;
import dev.writ.security.ClientSecurity;
import dev.writ.security.Protection;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link ClientSecurity} holds. */
public record ClientPolicy(
    @Nullable Tls tls,
    @Nullable String serverName,
    @Nullable Credentials credentials,
    Set<Protection> protection,
    @Nullable String actAs)
    implements ClientSecurity {

  /**
   * Secures a link that has just connected. Either {@code then} runs, on the link's event loop, or
   * the link is aborted.
   */
  public void secure(
      Link link, Dialect dialect, String host, Executor blocking, Consumer<Login> then) {
    new ClientHandshake(this, link, dialect, serverName != null ? serverName : host, blocking, then)
        .start();
  }

  /** Keeps the credentials fresh between connections, until the returned action is run. */
  public Runnable keepFresh() {
    return credentials == null ? () -> {} : credentials.keepFresh();
  }

  @Override
  public String toString() {
    return "ClientSecurity";
  }
}
