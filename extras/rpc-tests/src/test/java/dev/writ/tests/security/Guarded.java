package dev.writ.tests.security;

import static dev.writ.tests.Expect.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.internal.wire.UnixTargets;
import dev.writ.rpc.CallContext;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Status;
import dev.writ.security.ClientSecurity;
import dev.writ.security.ServerSecurity;
import dev.writ.security.Token;
import dev.writ.security.TokenStore;
import dev.writ.server.RpcServer;
import dev.writ.tests.Rings;
import dev.writ.tests.Wire;
import dev.writ.tests.security.Pki.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What tests of security share: a server that tells callers who they are, and its clients. */
abstract class Guarded {
  static final String SECRET = "0f3c9a1e7b2d4c58a6e1";
  static final Token ALICE = Token.of("alice", SECRET);
  static final Token BOB = Token.of("bob", SECRET);
  static final TokenStore USERS =
      identifier ->
          Optional.of(new String(identifier, UTF_8))
              .filter(user -> user.equals("alice") || user.equals("bob"))
              .map(user -> new TokenStore.Entry(user, SECRET.getBytes(UTF_8)));

  interface Desk {
    String whoAmI();

    byte[] echo(byte[] bytes);
  }

  @TempDir Path folder;
  Pki pki;
  Identity serverIdentity;
  RpcServer server;
  final AtomicInteger runs = new AtomicInteger();
  final Desk clerk = new Clerk();
  final RpcServer.Builder serverBuilder = Rings.serverBuilder().serve(Desk.class, clerk);
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  private final class Clerk implements Desk {
    @Override
    public String whoAmI() {
      runs.incrementAndGet();
      return CallContext.current().principal().map(Object::toString).orElse("nobody");
    }

    @Override
    public byte[] echo(byte[] bytes) {
      runs.incrementAndGet();
      return bytes;
    }
  }

  @BeforeEach
  void makeCertificates() throws Exception {
    pki = new Pki(folder);
    serverIdentity = pki.issue(Pki.forLoopback());
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  ServerSecurity.Builder serverTls() throws IOException {
    return ServerSecurity.builder().tls(serverIdentity.certificate(), serverIdentity.key());
  }

  ClientSecurity.Builder clientTls() throws IOException {
    return ClientSecurity.builder().tls(pki.authority);
  }

  void start(ServerSecurity.Builder security) throws IOException {
    if (Rings.EVERYWHERE && server != null) {
      // The builder has one path for all its servers.
      Files.deleteIfExists(UnixTargets.pathOf(Rings.target(Wire.NATIVE, server)));
    }
    server = closing(serverBuilder.security(security.build()).start());
  }

  RpcClient client(ClientSecurity.Builder security) {
    return closing(RpcClient.builder().security(security.build()).build());
  }

  Desk desk(Wire wire, ClientSecurity.Builder security) {
    return client(security).proxy(Desk.class, Rings.target(wire, server));
  }

  Desk deskWithoutSecurity(Wire wire) {
    return closing(RpcClient.builder().build()).proxy(Desk.class, Rings.target(wire, server));
  }

  AbstractThrowableAssert<?, RpcException> assertRefused(Desk desk) {
    return assertRefused(Status.UNAUTHENTICATED, desk);
  }

  AbstractThrowableAssert<?, RpcException> assertRefused(Status status, Desk desk) {
    int before = runs.get();
    var failure = assertFails(status, Outcome.NOT_EXECUTED, desk::whoAmI);
    assertThat(runs).hasValue(before);
    return failure.hasMessageNotContaining(SECRET);
  }
}
