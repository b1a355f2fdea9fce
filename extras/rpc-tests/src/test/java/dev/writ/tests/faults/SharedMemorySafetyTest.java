package dev.writ.tests.faults;

import static dev.writ.rpc.Outcome.NOT_EXECUTED;
import static dev.writ.rpc.Outcome.UNKNOWN;
import static dev.writ.rpc.Status.UNAVAILABLE;
import static dev.writ.tests.Expect.PATIENCE;
import static dev.writ.tests.Expect.assertFails;
import static dev.writ.tests.Expect.eventually;
import static dev.writ.tests.Rings.PID;
import static dev.writ.tests.Rings.awaitNoRings;
import static dev.writ.tests.Rings.callUntilShared;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import dev.writ.testkit.ForkedServer;
import dev.writ.tests.Expect;
import dev.writ.tests.Rings;
import dev.writ.tests.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to shared memory or to the peer ends that connection at most. */
@EnabledOnOs(OS.LINUX)
class SharedMemorySafetyTest {
  private static final byte[] LARGE = new byte[1 << 20];

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  private RpcServer serve() throws IOException {
    return rig.keep(
        RpcServer.builder().bind(folder.resolve("s")).serve(Desk.class, rig.clerk).start());
  }

  private ForkedServer neighbour() {
    return rig.keep(
        ForkedServer.serving(Neighbour.class, Neighbour.Here.class)
            .property("io.netty.leakDetection.targetRecords", 0)
            .onUnixSocket()
            .start());
  }

  /** The peer is paused, so the ring is full once it no longer changes. */
  private static void awaitFullRing() {
    Expect.stall(() -> Rings.contents().hashCode() >>> 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5000, 1 << 20})
  void aTruncatedFile(int size) throws IOException {
    RpcServer server = serve();
    RpcClient aside = rig.client(builder -> builder.maxSharedConnections(0));
    CompletableFuture<String> bystander =
        rig.connect(aside, Wire.NATIVE, server.target()).unmarked("wait aside");
    RpcClient client = rig.client();
    Desk desk = client.proxy(Desk.class, server.target());
    callUntilShared(client, 1, () -> desk.swap("", LARGE, 0).join());
    CompletableFuture<String> running = desk.unmarked("wait");
    rig.clerk.awaitCall("wait");

    Rings.truncate(PID, size);
    CompletableFuture<byte[]> next = desk.swap("next", LARGE, 0);

    assertFails(UNAVAILABLE, UNKNOWN, running);
    // It was cut off on its way, and so has been sent again on a new connection.
    assertThat(next).succeedsWithin(PATIENCE);
    rig.clerk.release();
    assertThat(bystander).succeedsWithin(PATIENCE).isEqualTo("wait aside");
    assertThat(rig.clerk.runs.count("wait")).isOne();
    assertThat(rig.clerk.runs.count("next")).isOne();
    client.close();
    awaitNoRings();
  }

  @Test
  void aPauseNonsenseInTheRingsAndAKillEachInTheMiddleOfAMessage() {
    ForkedServer server = neighbour();
    RpcClient client = rig.client();
    Neighbour neighbour = client.proxy(Neighbour.class, server.target());
    callUntilShared(client, 1, () -> neighbour.echo(LARGE).join());
    byte[] overRing = new byte[6 << 20];
    new Random(1).nextBytes(overRing);

    server.pause();
    CompletableFuture<byte[]> delayed = neighbour.echo(overRing);
    server.resume();
    assertThat(delayed).succeedsWithin(PATIENCE).isEqualTo(overRing);

    server.pause();
    CompletableFuture<byte[]> overwritten = neighbour.echo(new byte[1]);
    CompletableFuture<byte[]> resent = neighbour.echo(overRing);
    awaitFullRing();
    Rings.overwrite(PID, new Random(1));
    var unused = neighbour.echo(new byte[1]); // It has the client look at the ring.
    assertFails(UNAVAILABLE, UNKNOWN, overwritten).hasMessageContaining("of shared memory");
    server.resume();
    assertThat(resent).succeedsWithin(PATIENCE).isEqualTo(overRing);
    callUntilShared(client, 1, () -> neighbour.echo(LARGE).join());

    server.pause();
    CompletableFuture<byte[]> sent = neighbour.echo(new byte[1]);
    CompletableFuture<byte[]> halfSent = neighbour.echo(overRing);
    awaitFullRing();
    server.kill();
    assertFails(UNAVAILABLE, UNKNOWN, sent);
    assertFails(UNAVAILABLE, NOT_EXECUTED, halfSent);
    awaitNoRings();
  }

  @Test
  void aClientThatIsPausedWhileItsRepliesPileUpAndThenKilledWhileItWrites() throws IOException {
    RpcServer server = serve();
    ForkedServer process = neighbour();
    Neighbour client =
        rig.client(builder -> builder.maxSharedConnections(0))
            .proxy(Neighbour.class, process.target());
    client.shareWith(server.target());

    // So many replies wait that the server stops reading, and it must still hear of room.
    CompletableFuture<Long> replies = client.swap("wait", 1500, 0, 4000);
    eventually(() -> assertThat(server.load().calls()).isEqualTo(1500));
    process.pause();
    rig.clerk.release();
    Expect.stall(() -> rig.clerk.runs.count("wait"));
    RpcClient other = rig.client();
    rig.connect(other, Wire.NATIVE, server.target());
    other.close();
    process.resume();
    assertThat(replies).succeedsWithin(PATIENCE).isEqualTo(1500L * 4000);

    var unused = client.swap("upload", 20, 2 << 20, 0);
    rig.clerk.awaitCall("upload");
    process.kill();
    eventually(() -> assertThat(server.load().connections()).isZero());
    eventually(() -> assertThat(server.load().bufferedBytes()).isZero());
    awaitNoRings();
  }

  /** The file never has a name, so only its two processes keep it, and no third can find it. */
  @Test
  void nothingOutlivesAKillOfBothEnds() throws IOException {
    ForkedServer server =
        rig.keep(ForkedServer.serving(Desk.class, Clerk.class).onUnixSocket().start());
    ForkedServer client = neighbour();
    client.proxy(Neighbour.class).shareWith(server.target());
    assertThat(Rings.filesOf(server.pid()))
        .singleElement()
        .satisfies(file -> assertThat(Files.getAttribute(file, "unix:nlink")).isEqualTo(0));
    String name = Files.readSymbolicLink(Rings.filesOf(server.pid()).get(0)).toString();

    server.pause();
    client.kill();
    server.kill();
    try (DirectoryStream<Path> left = Files.newDirectoryStream(Path.of("/dev/shm"))) {
      assertThat(left).noneMatch(file -> name.startsWith(file.toString()));
    }
  }

  @Test
  void aFullDevShm() throws Exception {
    String mount = "mount -t tmpfs -o size=4m none /dev/shm";
    assumeTrue(inOwnNamespace(mount).waitFor() == 0, "this machine gives no mount namespace");

    Process process =
        inOwnNamespace(
            mount + " && exec \"$@\"",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            FullDevShm.class.getName(),
            folder.resolve("s").toString());
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    assertThat(output).doesNotContain("InternalError");
  }

  private static Process inOwnNamespace(String script, String... arguments) throws IOException {
    ProcessBuilder shell =
        new ProcessBuilder("env", "unshare", "-Urm", "sh", "-c", script, "sh")
            .redirectErrorStream(true);
    shell.command().addAll(List.of(arguments));
    return shell.start();
  }

  /** Runs with a small {@code /dev/shm} of its own. */
  static final class FullDevShm {
    public static void main(String[] arguments) throws IOException {
      Path folder = Path.of("/dev/shm");
      assertThat(folder.toFile().getTotalSpace()).isEqualTo(4 << 20);
      Path leftover = Files.createFile(folder.resolve("writ-ring-" + UUID.randomUUID()));
      try (RpcServer server =
              RpcServer.builder()
                  .bind(Path.of(arguments[0]))
                  .serve(Desk.class, new Clerk())
                  .start();
          RpcClient early = RpcClient.builder().build();
          RpcClient late = RpcClient.builder().build()) {
        Desk shared = early.proxy(Desk.class, server.target());
        callUntilShared(early, 1, () -> shared.swap("", LARGE, LARGE.length).join());
        assertThat(leftover).doesNotExist();

        Files.write(folder.resolve("filler"), new byte[(int) folder.toFile().getUsableSpace()]);
        Desk unshared = late.proxy(Desk.class, server.target());
        for (int i = 0; i < 30; i++) {
          assertThat(shared.swap("", LARGE, LARGE.length).join()).isEqualTo(LARGE);
          assertThat(unshared.swap("", LARGE, LARGE.length).join()).isEqualTo(LARGE);
        }
        assertThat(early.load().sharedConnections()).isOne();
        assertThat(late.load().sharedConnections()).isZero();

        loseAllPagesButTheSeal(folder);
        // The call fails or is sent again, by where the fault was met. No Error may come of it.
        assertThat(catchThrowable(() -> shared.ask("lost")))
            .satisfiesAnyOf(
                thrown -> assertThat(thrown).isNull(),
                thrown -> assertThat(thrown).hasMessageContaining("shared memory was truncated"));
        assertThat(early.load().sharedConnections()).isZero();
        assertThat(shared.ask("again")).isEqualTo("again");
      }
    }

    /** With no room to make them again, the pages fault though the file has its size. */
    private static void loseAllPagesButTheSeal(Path folder) throws IOException {
      try (FileChannel ring = FileChannel.open(Rings.filesOf(PID).get(0), READ, WRITE)) {
        long sealAt = ring.size() - 64;
        ByteBuffer seal = ByteBuffer.allocate(64);
        ring.read(seal, sealAt);
        Expect.stall(() -> Rings.contents().hashCode() >>> 1); // Both loops sleep.
        ring.truncate(0).write(seal.flip(), sealAt);
      }
      Files.write(folder.resolve("more"), new byte[(int) folder.toFile().getUsableSpace()]);
    }
  }
}
