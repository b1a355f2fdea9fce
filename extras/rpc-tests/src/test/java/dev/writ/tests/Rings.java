package dev.writ.tests;

import static dev.writ.tests.Expect.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Brings connections into shared memory, and finds and damages that memory from outside. */
public final class Rings {
  /** Whether the suites run over rings, as {@code bin/test-rings} has them do. */
  public static final boolean EVERYWHERE = Boolean.getBoolean("writ.sharing.always");

  public static final long PID = ProcessHandle.current().pid();

  private static final String NAME = "/writ-ring-";

  private Rings() {}

  /** When the suites run over rings, its server also has a Unix socket. */
  public static RpcServer.Builder serverBuilder() {
    Path socket = Path.of(System.getProperty("java.io.tmpdir"), "writ-" + UUID.randomUUID());
    return EVERYWHERE ? RpcServer.builder().alsoBind(socket) : RpcServer.builder();
  }

  /** How to reach a server that {@link #serverBuilder} began. */
  public static String target(Wire wire, RpcServer server) {
    return wire == Wire.NATIVE ? Iterables.getLast(server.targets()) : wire.target(server.port());
  }

  /** Repeats a call until the client has this many connections that share. */
  public static void callUntilShared(RpcClient client, int connections, Runnable call) {
    eventually(
        () -> {
          for (int i = 0; i < 200 && client.load().sharedConnections() < connections; i++) {
            call.run();
          }
          assertThat(client.load().sharedConnections()).isEqualTo(connections);
        });
  }

  /** The descriptors under which a process has ring files open. */
  public static List<Path> filesOf(long pid) throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
      return descriptors.filter(Rings::isRing).toList();
    }
  }

  private static boolean isRing(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString().contains(NAME);
    } catch (IOException closed) {
      return false;
    }
  }

  public static List<String> mappingsOf(long pid) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + pid + "/maps")).stream()
        .filter(line -> line.contains(NAME))
        .toList();
  }

  public static void awaitNoRings() {
    eventually(() -> assertThat(mappingsOf(PID)).isEmpty());
    eventually(() -> assertThat(filesOf(PID)).isEmpty());
  }

  /** The bytes of this process's first ring file, as Latin-1 text. */
  public static String contents() {
    try {
      return Files.readString(filesOf(PID).get(0), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void truncate(long pid, int size) {
    damage(pid, file -> file.truncate(size));
  }

  /** Writes noise over all but the seal at the end, so that only the rings' own checks find it. */
  public static void overwrite(long pid, Random random) {
    damage(
        pid,
        file -> {
          byte[] noise = new byte[(int) Math.max(0, file.size() - 64)];
          random.nextBytes(noise);
          file.write(ByteBuffer.wrap(noise), 0);
        });
  }

  private interface Damage {
    void to(FileChannel file) throws IOException;
  }

  private static void damage(long pid, Damage damage) {
    eventually(() -> assertThat(damageOne(pid, damage)).as("a ring was found").isTrue());
  }

  private static boolean damageOne(long pid, Damage damage) {
    try {
      for (Path descriptor : filesOf(pid)) {
        try (FileChannel file = FileChannel.open(descriptor, WRITE)) {
          if (isRing(descriptor)) { // Or its number has gone to another file meanwhile.
            damage.to(file);
            return true;
          }
        }
      }
      return false;
    } catch (FileSystemException closed) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
