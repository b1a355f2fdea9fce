package dev.writ.interop;

import static dev.writ.interop.Writ.assertFails;
import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.rpc.Status.PERMISSION_DENIED;
import static dev.writ.rpc.Status.UNAUTHENTICATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.internal.security.KerberosLogin;
import dev.writ.interop.SecureHadoop.Clerk;
import dev.writ.interop.SecureHadoop.Desk;
import dev.writ.security.Caller;
import dev.writ.security.ClientSecurity;
import dev.writ.security.Protection;
import dev.writ.security.ServerSecurity;
import dev.writ.security.Token;
import dev.writ.security.TokenStore;
import dev.writ.server.RpcServer;
import dev.writ.testkit.LeakCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** MapReduce's job tokens and Kerberos, with Hadoop 3.5.0 at either end and a real KDC. */
@ExtendWith(LeakCheck.class)
class SecurityTest {
  private static final String SERVICE = "desk/localhost";
  private static final Map<Protection, String> HADOOP_TARGETS = new EnumMap<>(Protection.class);
  private static Kdc kdc;
  private static SecondJvm hadoop;
  private static Token jobToken;

  @RegisterExtension final Writ writ = new Writ();
  private final List<RpcClient> clients = new ArrayList<>();

  @BeforeAll
  static void startKdcAndHadoop(@TempDir Path folder) throws Exception {
    kdc = new Kdc(folder);
    hadoop = SecondJvm.hadoop("3.5.0", "-Djava.security.krb5.conf=" + kdc.settings);
    hadoop.run(SecureHadoop.class, "logIn", Kdc.DESK, kdc.desksKeys);
    jobToken =
        Token.of(
            Base64.getDecoder().decode(hadoop.run(SecureHadoop.class, "identifier")),
            Base64.getDecoder().decode(hadoop.run(SecureHadoop.class, "password")));
  }

  @AfterAll
  static void stopThem() throws Exception {
    hadoop.stop();
    kdc.close();
  }

  @AfterEach
  void closeClients() {
    clients.forEach(RpcClient::close);
  }

  private static String setting(Protection level) {
    return level.name().toLowerCase(Locale.ROOT);
  }

  private static String hadoopServer(Protection level) {
    return HADOOP_TARGETS.computeIfAbsent(
        level,
        unstarted ->
            "hadoop://127.0.0.1:" + hadoop.run(SecureHadoop.class, "serve", setting(level)));
  }

  private static ServerSecurity.Builder demanding(Protection level) throws IOException {
    return ServerSecurity.builder()
        .tokens(
            identifier ->
                Optional.of(new TokenStore.Entry(SecureHadoop.JOB, jobToken.password()))
                    .filter(entry -> Arrays.equals(identifier, jobToken.identifier())))
        .kerberos(Kdc.DESK, kdc.desksKeys)
        .protection(level);
  }

  private int writServer(ServerSecurity.Builder security) throws IOException {
    return writ.start(
        RpcServer.builder().serve(Desk.class, new Clerk()).security(security.build()));
  }

  private static ClientSecurity.Builder alice(String server) throws IOException {
    return ClientSecurity.builder().kerberos(server, Kdc.ALICE, kdc.alicesKeys);
  }

  private Desk desk(String target, ClientSecurity.Builder security) {
    RpcClient client = RpcClient.builder().security(security.build()).build();
    clients.add(client);
    return client.proxy(Desk.class, target);
  }

  private static String hadoopWithToken(int port, Protection level, byte[] password) {
    String text = Base64.getEncoder().encodeToString(password);
    return hadoop.run(SecureHadoop.class, "callWithToken", port, setting(level), text);
  }

  private static String hadoopWithKerberos(int port, Protection level, String actAs) {
    return hadoop.run(
        SecureHadoop.class, "callWithKerberos", port, setting(level), kdc.alicesKeys, actAs);
  }

  @ParameterizedTest
  @EnumSource
  void hadoopCallsWrit(Protection level) throws IOException {
    int port = writServer(demanding(level));
    assertThat(hadoopWithToken(port, level, jobToken.password())).isEqualTo(SecureHadoop.JOB);
    assertThat(hadoopWithKerberos(port, level, "")).isEqualTo(Kdc.ALICE);
  }

  @ParameterizedTest
  @EnumSource
  void writCallsHadoop(Protection level) throws IOException {
    String target = hadoopServer(level);
    assertThat(Desk.check(desk(target, ClientSecurity.builder().token(jobToken).protection(level))))
        .isEqualTo(SecureHadoop.JOB);
    assertThat(Desk.check(desk(target, alice(SERVICE).protection(level)))).isEqualTo(Kdc.ALICE);
  }

  @ParameterizedTest
  @EnumSource
  void kerberosWorksOnTheNativeWire(Protection level) throws IOException {
    String target = "localhost:" + writServer(demanding(level));
    assertThat(Desk.check(desk(target, alice("desk/_HOST@WRIT.TEST").protection(level))))
        .isEqualTo(Kdc.ALICE);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void kerberosProtectsAConnectionInSharedMemory(@TempDir Path folder) throws IOException {
    System.setProperty("writ.sharing.always", "true");
    try (RpcServer server =
            RpcServer.builder()
                .bind(folder.resolve("s"))
                .serve(Desk.class, new Clerk())
                .security(demanding(Protection.INTEGRITY).build())
                .start();
        RpcClient client =
            RpcClient.builder()
                .security(alice(SERVICE).protection(Protection.INTEGRITY).build())
                .build()) {
      assertThat(Desk.check(client.proxy(Desk.class, server.target()))).isEqualTo(Kdc.ALICE);
      assertThat(server.load().sharedConnections()).isOne();
    } finally {
      System.clearProperty("writ.sharing.always");
    }
  }

  @Test
  void hadoopsClientsAreToldWhyTheyAreRefused() throws IOException {
    Protection level = Protection.PRIVACY;
    int port =
        writServer(
            demanding(level)
                .permitImpersonation((real, user) -> user.equals("carol"))
                .permitEverything(Caller.named("carol")));
    assertThat(hadoopWithToken(port, level, new byte[20]))
        .contains("AccessControlException", "the token is unknown, expired or wrong");
    assertThat(hadoopWithKerberos(port, level, ""))
        .contains("AccessControlException", "no rule permits alice@WRIT.TEST to call echo");
    assertThat(hadoopWithKerberos(port, level, "dave"))
        .contains("AuthorizationException", "no rule permits alice@WRIT.TEST to act as dave");
    assertThat(hadoopWithKerberos(port, level, "carol")).isEqualTo("carol");
  }

  @Test
  void hadoopsRefusalsArriveWithTheirStatus() throws IOException {
    String target = hadoopServer(Protection.PRIVACY);
    Token wrong = Token.of(jobToken.identifier(), new byte[20]);
    assertFails(
        UNAUTHENTICATED, NOT_EXECUTED, desk(target, ClientSecurity.builder().token(wrong))::whoAmI);
    assertFails(UNAUTHENTICATED, NOT_EXECUTED, writ.client.proxy(Desk.class, target)::whoAmI);
    assertFails(PERMISSION_DENIED, NOT_EXECUTED, desk(target, alice(SERVICE).actAs("dave"))::whoAmI)
        .hasMessageContaining("not allowed to impersonate dave");
    assertFails(
            UNAUTHENTICATED,
            NOT_EXECUTED,
            desk(hadoopServer(Protection.INTEGRITY), alice(SERVICE))::whoAmI)
        .hasMessageContaining("this client accepts, which is privacy");
  }

  @Test
  void aProxyMadeAsHadoopsProxyUserActsAsThatUser() throws IOException {
    ServerSecurity.Builder security =
        demanding(Protection.PRIVACY).permitImpersonation((real, user) -> true);
    UserGroupInformation carol =
        UserGroupInformation.createProxyUser("carol", UserGroupInformation.createRemoteUser("a"));
    ClientSecurity.Builder alice = alice(SERVICE);
    for (String target :
        List.of(hadoopServer(Protection.PRIVACY), "127.0.0.1:" + writServer(security))) {
      assertThat(carol.doAs((PrivilegedAction<Desk>) () -> desk(target, alice)).whoAmI())
          .isEqualTo("carol");
    }
  }

  @Test
  void aServerWithAnotherKerberosNameIsNotCalled() throws IOException {
    String target = "127.0.0.1:" + writServer(demanding(Protection.PRIVACY));
    assertFails(UNAUTHENTICATED, NOT_EXECUTED, desk(target, alice("desk"))::whoAmI)
        .hasMessageContaining("name is desk/localhost, but desk/127.0.0.1 was expected");
    assertFails(UNAUTHENTICATED, NOT_EXECUTED, desk(target, alice(SERVICE + "@OTHER"))::whoAmI)
        .hasMessageContaining("in the realm WRIT.TEST, not in OTHER");
  }

  @Test
  void subjectsServeOnBothSides() throws Exception {
    String target =
        "127.0.0.1:"
            + writServer(ServerSecurity.builder().kerberos(Kdc.logIn(Kdc.DESK, kdc.desksKeys)));
    Subject alice = Kdc.logIn(Kdc.ALICE, kdc.alicesKeys);
    assertThat(desk(target, ClientSecurity.builder().kerberos(SERVICE, alice)).whoAmI())
        .isEqualTo(Kdc.ALICE);
    assertFails(
            UNAUTHENTICATED,
            NOT_EXECUTED,
            desk(target, ClientSecurity.builder().kerberos(SERVICE, new Subject()))::whoAmI)
        .hasMessageContaining("no Kerberos ticket");
  }

  @Test
  void aTicketIsKeptWhileFreshAndReplacedWhenOld() throws Exception {
    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(1).minusMinutes(1));
    for (KerberosLogin login :
        List.of(
            KerberosLogin.fromKeytab(Kdc.ALICE, kdc.alicesKeys),
            KerberosLogin.of(Kdc.logIn(Kdc.ALICE, kdc.alicesKeys)))) {
      byte[] first = ticketOf(login);
      assertThat(ticketOf(login)).isEqualTo(first);
      assertThat(ticketOf(login.withClock(later))).isNotEqualTo(first);
    }
  }

  private static byte[] ticketOf(KerberosLogin login) throws IOException {
    return login
        .subject()
        .getPrivateCredentials(KerberosTicket.class)
        .iterator()
        .next()
        .getEncoded();
  }
}
