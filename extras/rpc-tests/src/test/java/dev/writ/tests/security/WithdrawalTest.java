package dev.writ.tests.security;

import static dev.writ.rpc.Outcome.UNKNOWN;
import static dev.writ.rpc.Status.PERMISSION_DENIED;
import static dev.writ.rpc.Status.UNAUTHENTICATED;
import static dev.writ.rpc.Status.UNAVAILABLE;
import static dev.writ.tests.Expect.assertFails;
import static dev.writ.tests.Expect.eventually;
import static dev.writ.tests.Expect.failureOf;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.writ.client.RpcClient;
import dev.writ.internal.security.Rule;
import dev.writ.internal.security.ServerPolicy;
import dev.writ.rpc.CallContext;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.RpcException;
import dev.writ.rpc.Streams;
import dev.writ.security.Caller;
import dev.writ.security.ClientSecurity;
import dev.writ.security.Protection;
import dev.writ.security.ServerSecurity;
import dev.writ.security.Token;
import dev.writ.tests.ManualClock;
import dev.writ.tests.Wire;
import dev.writ.tests.security.Pki.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What happens to open connections when a token, a right or a certificate ends. */
class WithdrawalTest extends Guarded {
  private static final String NEXT_SECRET = "77aa01bc5d3e4f60a9b8";

  /** Short enough for no deadline to pass on the server's clock. */
  private static final Duration REVIEW_PERIOD = Duration.ofMillis(200);

  interface Line {
    /** Names the connection that the call came on. */
    String peer();

    CompletableFuture<String> hold();
  }

  interface Ticker {
    Flow.Publisher<Integer> ticks();
  }

  private final ManualClock clock = new ManualClock();
  private final AtomicInteger rulesAsked = new AtomicInteger();
  private final CompletableFuture<String> release = new CompletableFuture<>();
  private final List<CallContext> held = new CopyOnWriteArrayList<>();
  private final Set<String> connectionsUsed = ConcurrentHashMap.newKeySet();

  private final class Switchboard implements Line, Ticker {
    @Override
    public String peer() {
      return CallContext.current().peer().toString();
    }

    @Override
    public CompletableFuture<String> hold() {
      held.add(CallContext.current());
      return release.copy();
    }

    @Override
    public Flow.Publisher<Integer> ticks() {
      held.add(CallContext.current());
      return Streams.produce(
          out -> {
            out.emit(1);
            release.join();
            out.emit(2);
          });
    }
  }

  /** Several callers who keep a connection busy until one of their calls fails. */
  private final class Traffic implements AutoCloseable {
    private final AtomicBoolean stopped = new AtomicBoolean();
    final CompletableFuture<?> ended;

    Traffic(Line line) {
      connectionsUsed.add(line.peer());
      Runnable caller =
          () -> {
            while (!stopped.get()) {
              connectionsUsed.add(line.peer());
            }
          };
      ended =
          CompletableFuture.allOf(
              CompletableFuture.runAsync(caller), CompletableFuture.runAsync(caller));
    }

    /** Throws if a call has failed. */
    @Override
    public void close() {
      stopped.set(true);
      ended.join();
    }
  }

  @Override
  void start(ServerSecurity.Builder security) throws IOException {
    Switchboard switchboard = new Switchboard();
    clock.installIn(serverBuilder).serve(Line.class, switchboard).serve(Ticker.class, switchboard);
    ServerPolicy usual = (ServerPolicy) security.build();
    List<Rule> rules = new ArrayList<>(usual.rules());
    boolean permitsAll = rules.isEmpty();
    rules.add(
        0, new Rule(caller -> rulesAsked.incrementAndGet() > 0 && permitsAll, null, Set.of()));
    serverBuilder.security(
        new ServerPolicy(
            usual.tls(),
            usual.clientCertificates(),
            usual.tokens(),
            usual.kerberos(),
            usual.protection(),
            rules,
            usual.impersonation(),
            REVIEW_PERIOD));
    server = closing(serverBuilder.start());
    closing(() -> release.complete("over"));
  }

  /** Lets the server review its connections, and waits each time until it has the verdicts. */
  private void review(int times) {
    for (int i = 0; i < times; i++) {
      int before = rulesAsked.get();
      clock.advance(REVIEW_PERIOD);
      eventually(() -> assertThat(rulesAsked).hasValueGreaterThan(before));
      eventually(
          () ->
              assertThat(Thread.getAllStackTraces().keySet())
                  .filteredOn(thread -> thread.getName().startsWith("writ-access-review"))
                  .isNotEmpty()
                  .allMatch(thread -> thread.getState().name().endsWith("WAITING")));
      clock.advance(Duration.ZERO); // The loops apply the verdicts.
    }
  }

  /** The first review finds that a proof has lapsed, and three periods later its calls fail. */
  private void passGrace() {
    review(3);
    clock.advance(REVIEW_PERIOD);
  }

  private Line line(Wire wire, ClientSecurity.Builder security) {
    return client(security).proxy(Line.class, wire.target(server.port()));
  }

  /** A call that lasts until it is released: a stream, where the wire has those. */
  private CompletableFuture<?> longCall(Wire wire, RpcClient client) {
    int before = held.size();
    String target = wire.target(server.port());
    CompletableFuture<?> call =
        wire == Wire.HADOOP
            ? client.proxy(Line.class, target).hold()
            : CompletableFuture.runAsync(
                () ->
                    assertThat(Streams.consume(client.proxy(Ticker.class, target).ticks()))
                        .containsExactly(1, 2));
    eventually(() -> assertThat(held).hasSize(before + 1));
    return call;
  }

  private Path save(String name, String text) throws IOException {
    return Files.move(
        Files.writeString(folder.resolve("next"), text), folder.resolve(name), ATOMIC_MOVE);
  }

  @ParameterizedTest
  @EnumSource
  void aWithdrawnTokenEndsBusyConnectionsAndLongCalls(Wire wire) throws Exception {
    start(serverTls().tokenFile(save("tokens", "alice:" + SECRET + "\nbob:" + SECRET)));
    RpcClient alice = client(clientTls().token(ALICE));
    CompletableFuture<?> longCall = longCall(wire, alice);
    Traffic busy = new Traffic(alice.proxy(Line.class, wire.target(server.port())));
    Line bob = line(wire, clientTls().token(BOB));
    String bobsConnection = bob.peer();

    // Neither a new secret for the same user nor a slip in another line saves the old token.
    save("tokens", "alice:" + NEXT_SECRET + "\nbob:" + SECRET + "\ncarol\n");
    assertRefused(desk(wire, clientTls().token(ALICE))); // A handshake reads the file at once.
    passGrace();

    assertFails(UNAUTHENTICATED, Outcome.NOT_EXECUTED, busy.ended);
    assertThat(failureOf(longCall))
        .hasMessageContaining("the token has expired or been withdrawn")
        .extracting(RpcException::status)
        .isEqualTo(UNAUTHENTICATED);
    eventually(() -> assertThat(held.get(0).isCancelled()).isTrue());
    assertThat(bob.peer()).isEqualTo(bobsConnection);
  }

  @ParameterizedTest
  @EnumSource
  void noCallFailsWhileATokenIsRotated(Wire wire) throws Exception {
    Path own = save("own", "alice:" + SECRET);
    start(serverTls().tokenFile(save("tokens", "alice:" + SECRET)));
    RpcClient busy = client(clientTls().tokenFile(own));
    List<CompletableFuture<?>> longCalls =
        List.of(longCall(wire, busy), longCall(wire, client(clientTls().tokenFile(own))));

    try (Traffic unused = new Traffic(busy.proxy(Line.class, wire.target(server.port())))) {
      save("tokens", "alice:" + SECRET + "\nalice:" + NEXT_SECRET);
      save("own", "alice:" + NEXT_SECRET);
      save("tokens", "alice:" + NEXT_SECRET);
      assertRefused(desk(wire, clientTls().token(ALICE)));
      int before = rulesAsked.get();
      review(1);
      // Two reviews, and then the handshakes of both clients.
      eventually(() -> assertThat(rulesAsked).hasValue(before + 4));
      eventually(() -> assertThat(connectionsUsed).hasSize(2));
    }
    review(4); // Without a newer proof, three would end the old connections.

    release.complete("done");
    longCalls.forEach(CompletableFuture::join);
  }

  @ParameterizedTest
  @EnumSource
  void aUserMayHaveSeveralTokens(Protection level) throws Exception {
    Path tokens = save("tokens", "alice:" + SECRET + "\nalice:" + NEXT_SECRET + "\n");
    start(ServerSecurity.builder().tokenFile(tokens).protection(level));
    for (String secret : List.of(SECRET, NEXT_SECRET)) {
      ClientSecurity.Builder security = ClientSecurity.builder().token(Token.of("alice", secret));
      assertThat(desk(Wire.HADOOP, security.protection(level)).whoAmI()).isEqualTo("alice");
    }
    Token wrong = Token.of("alice", SECRET + NEXT_SECRET);
    assertRefused(desk(Wire.HADOOP, ClientSecurity.builder().token(wrong).protection(level)));
  }

  @Test
  void alsoOnTheNativeWire() throws Exception {
    start(serverTls().tokenFile(save("tokens", "alice:" + SECRET + "\nalice:" + NEXT_SECRET)));
    for (String secret : List.of(SECRET, NEXT_SECRET)) {
      assertThat(desk(Wire.NATIVE, clientTls().token(Token.of("alice", secret))).whoAmI())
          .isEqualTo("alice");
    }
    assertRefused(desk(Wire.NATIVE, clientTls().token(Token.of("alice", "guess"))));
  }

  @Test
  void anotherClientsNewTokenDoesNotKeepAStolenOneAlive() throws Exception {
    start(serverTls().tokenFile(save("t", "alice:" + SECRET + "\nalice:" + NEXT_SECRET)));
    CompletableFuture<?> thief = longCall(Wire.NATIVE, client(clientTls().token(ALICE)));
    CompletableFuture<?> owner =
        longCall(Wire.NATIVE, client(clientTls().token(Token.of("alice", NEXT_SECRET))));

    save("t", "alice:" + NEXT_SECRET);
    assertRefused(desk(Wire.NATIVE, clientTls().token(ALICE)));
    passGrace();

    assertThat(failureOf(thief).status()).isEqualTo(UNAUTHENTICATED);
    release.complete("done");
    owner.join();
  }

  @ParameterizedTest
  @EnumSource
  void aWithdrawnPermissionEndsOnlyItsOwnCallsAndMayBeGivenBack(Wire wire) throws Exception {
    AtomicBoolean permitted = new AtomicBoolean();
    start(
        serverTls()
            .tokens(USERS)
            .permit(Caller.anyone(), Line.class, "peer")
            .permit(caller -> permitted.get(), Line.class, "hold")
            .permit(caller -> permitted.get(), Ticker.class)
            .permit(caller -> permitted.get(), Desk.class));
    RpcClient client = client(clientTls().token(ALICE));
    Desk desk = client.proxy(Desk.class, wire.target(server.port()));
    assertRefused(PERMISSION_DENIED, desk);

    try (Traffic unused = new Traffic(client.proxy(Line.class, wire.target(server.port())))) {
      permitted.set(true);
      review(1);
      eventually(() -> assertThatCode(desk::whoAmI).doesNotThrowAnyException());
      eventually(() -> assertThat(connectionsUsed).hasSize(2));
      CompletableFuture<?> longCall = longCall(wire, client);

      permitted.set(false);
      review(1);
      assertThat(failureOf(longCall).status()).isEqualTo(PERMISSION_DENIED);
      eventually(() -> assertRefused(PERMISSION_DENIED, desk));
    }
  }

  @Test
  void aWithdrawnImpersonationEndsTheConnection() throws Exception {
    AtomicBoolean permitted = new AtomicBoolean(true);
    start(
        serverTls()
            .tokens(USERS)
            .permitImpersonation(
                (real, user) -> rulesAsked.incrementAndGet() > 0 && permitted.get()));
    CompletableFuture<String> call = line(Wire.NATIVE, clientTls().token(ALICE).actAs("x")).hold();
    eventually(() -> assertThat(held).hasSize(1));

    permitted.set(false);
    passGrace();

    assertFails(PERMISSION_DENIED, UNKNOWN, call).hasMessageContaining("to act as x");
  }

  @Test
  void aStoresOutageEndsConnectionsOnlyIfItLasts() throws Exception {
    AtomicInteger failuresLeft = new AtomicInteger();
    start(
        serverTls()
            .tokens(
                identifier -> {
                  if (failuresLeft.getAndDecrement() > 0) {
                    throw new IOException("the database is down");
                  }
                  return USERS.find(identifier);
                }));
    Line line = line(Wire.NATIVE, clientTls().token(ALICE));
    String connection = line.peer();
    CompletableFuture<String> call = line.hold();
    eventually(() -> assertThat(held).hasSize(1));

    failuresLeft.set(5);
    review(6);
    assertThat(failuresLeft).hasValueLessThan(0);
    assertThat(line.peer()).isEqualTo(connection);

    failuresLeft.set(Integer.MAX_VALUE);
    review(30);
    assertThat(line.peer()).isEqualTo(connection);
    passGrace();
    assertFails(UNAVAILABLE, UNKNOWN, call).hasMessageContaining("unable to check");
  }

  @Test
  void aWithdrawnAuthorityEndsItsClientsConnections() throws Exception {
    Path authority = save("clients.pem", Files.readString(pki.authority));
    start(
        ServerSecurity.builder()
            .mutualTls(serverIdentity.certificate(), serverIdentity.key(), authority));
    CompletableFuture<String> call = line(Wire.NATIVE, showing(named("alice"))).hold();
    eventually(() -> assertThat(held).hasSize(1));

    save("clients.pem", Files.readString(authority).replaceAll("(?m)^", "#"));
    assertRefused(desk(Wire.NATIVE, showing(named("bob"))));
    passGrace();

    assertFails(UNAUTHENTICATED, UNKNOWN, call).hasMessageContaining("no longer trusted");
  }

  private Identity named(String name) throws Exception {
    return pki.issue(Pki.named("CN=" + name));
  }

  private ClientSecurity.Builder showing(Identity identity) throws IOException {
    return ClientSecurity.builder()
        .mutualTls(identity.certificate(), identity.key(), pki.authority);
  }

  private static void replace(Identity old, Identity next) throws IOException {
    Files.copy(next.certificate(), old.certificate(), REPLACE_EXISTING);
    Files.copy(next.key(), old.key(), REPLACE_EXISTING);
  }

  @Test
  void connectionsAreMadeAnewWhenACertificateExpires() throws Exception {
    start(
        ServerSecurity.builder()
            .mutualTls(serverIdentity.certificate(), serverIdentity.key(), pki.authority));
    line(Wire.NATIVE, showing(named("first"))).peer(); // Loads the classes of TLS.
    Instant before = Instant.now();
    line(Wire.NATIVE, showing(named("second"))).peer();
    // The certificates must outlast the handshakes below, however busy the machine is.
    Instant end =
        Instant.now().plusSeconds(2).plus(Duration.between(before, Instant.now()).multipliedBy(15));
    Identity renewed = pki.issue(Pki.named("CN=alice").notAfter(end));
    Identity neglected = pki.issue(Pki.named("CN=bob").notAfter(end));
    Identity lasting = named("carol");
    List<CompletableFuture<?>> entitled = new ArrayList<>();
    List<CompletableFuture<?>> expired = new ArrayList<>();
    List<Line> lines = new ArrayList<>();
    for (Wire wire : Wire.values()) {
      RpcClient alice = client(showing(renewed));
      entitled.add(longCall(wire, alice));
      expired.add(longCall(wire, client(showing(neglected))));
      lines.add(alice.proxy(Line.class, wire.target(server.port())));
    }
    replace(renewed, named("alice"));

    // Carol's own certificate lasts, but the server now shows her one that does not.
    Identity shortLived = pki.issue(Pki.forLoopback().notAfter(end));
    replace(serverIdentity, shortLived);
    Line carol = line(Wire.NATIVE, showing(lasting));
    String carolsFirst = carol.peer();
    replace(serverIdentity, pki.issue(Pki.forLoopback()));

    List<Traffic> busy = lines.stream().map(line -> closing(new Traffic(line))).toList();
    eventually(() -> assertThat(connectionsUsed).hasSize(4));
    passGrace();
    busy.forEach(Traffic::close);
    for (CompletableFuture<?> call : expired) {
      assertThat(failureOf(call)).hasMessageContaining("the client's certificate expired at");
    }
    assertThat(carol.peer()).isNotEqualTo(carolsFirst);
    release.complete("done");
    entitled.forEach(CompletableFuture::join);
  }
}
