package dev.writ.nameserver.storage;

import static dev.writ.nameserver.Mirror.patiently;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.nameserver.LocalRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Works on a copy of {@code format-1/alone}, a directory that every release must open: never
 * rewrite it. It has a snapshot, a closed segment, and an open one with commands. {@code
 * ReplicaTest} opens the directory of a member.
 */
@Execution(ExecutionMode.CONCURRENT)
class DataDirectoryTest {
  private static final Entry LAST = Entry.of("/last", "h:1");
  private static final List<Entry> STORED =
      List.of(
          Entry.of("/if-absent", "unix:///run/a"),
          LAST,
          Entry.of("/leased", "h:1").withLease(7, Duration.ofHours(1)),
          Entry.of("/replaced", "h:2"),
          Entry.of("/服务/挨拶", "[::1]:9000").withWeight(5).withMetadata(Map.of("zone", "東")));

  @TempDir Path dir;

  private Path data;

  @BeforeEach
  void copyFixture() throws Exception {
    data =
        LocalRegistry.copy(
            Path.of(getClass().getResource("/format-1/alone").toURI()), dir.resolve("data"));
  }

  @Test
  void theFirstFormatOpens() throws Exception {
    assertThat(stored()).isEqualTo(STORED);
  }

  @Test
  void aSnapshotBoundsTheLogHoweverMuchIsWritten() throws Exception {
    Entry large = LAST.withMetadata(Map.of("padding", "x".repeat(4000)));
    try (LocalRegistry server = new LocalRegistry(data);
        NameClient names = server.client()) {
      names.bindAll(IntStream.range(1, 6000).mapToObj(large::withWeight).toList());
      names.bind(LAST);
      patiently()
          .ignoreExceptions()
          .until(() -> files().stream().mapToLong(file -> file.toFile().length()).sum() < 16 << 20);
    }
    assertThat(stored()).isEqualTo(STORED);
  }

  @Test
  void aTornLastWriteIsDropped() throws Exception {
    edit(
        "log_inprogress",
        log -> Arrays.copyOf(Arrays.copyOf(log, log.length - 9), log.length + 4096));

    assertThat(stored()).isEqualTo(STORED.stream().filter(entry -> !entry.equals(LAST)).toList());
  }

  @Test
  void aLogCutAtAnyByteIsATornWriteAndNoFlippedBitBeforeItsLastEntryIs() throws Exception {
    Path file = find("log_inprogress");
    byte[] log = Files.readAllBytes(file);
    Segment.Name name = Segment.Name.of(file).orElseThrow();
    long entries = Segment.check(name).entries();
    int lastEntryAt = 0;
    for (int length = 0; length < log.length; length++) {
      for (int zeros : new int[] {0, 600}) {
        Files.write(file, Arrays.copyOf(Arrays.copyOf(log, length), length + zeros));
        Segment segment = Segment.check(name);
        assertThat(segment.entries()).isLessThan(entries);
        assertThat(segment.ending()).isIn(Segment.Ending.SOUND, Segment.Ending.TORN);
        lastEntryAt = Math.max(lastEntryAt, segment.soundBytes());
      }
    }
    for (int at = 0; at < log.length; at++) {
      for (int bit : new int[] {1, 128}) {
        // A last entry whose length has grown cannot be told from one that was cut short.
        if (at != lastEntryAt && log[at] != (byte) bit) {
          Files.write(file, flip(log, at, bit));
          assertThatIOException().as("byte %d", at).isThrownBy(this::recover);
        }
      }
    }
  }

  @Test
  void aLastEntryWithoutItsMiddleIsTornOnlyIfItWasNeverApplied() throws Exception {
    try (LocalRegistry server = new LocalRegistry(data);
        NameClient names = server.client()) {
      names.bind(LAST.withMetadata(Map.of("padding", "x".repeat(4000))));
      names.bind(LAST.withMetadata(Map.of("padding", "y".repeat(4000))));
    }
    Path newest = find("log_inprogress");
    byte[] log = Files.readAllBytes(newest);
    Arrays.fill(log, 5120, 6144, (byte) 0);
    Files.write(newest, log);
    assertRefused("neither the log nor a snapshot holds entry");

    Files.delete(find("applied"));
    assertThat(stored()).contains(LAST.withMetadata(Map.of("padding", "x".repeat(4000))));
  }

  @Test
  void anAcknowledgedWriteCannotPassAsTornAfterACrash() throws Exception {
    try (LocalRegistry server = new LocalRegistry(data);
        NameClient names = server.client()) {
      names.bind("/the-very-last", "h:1");
      data = LocalRegistry.copy(data, dir.resolve("as-kill-9-leaves-it"));
    }
    edit(
        "log_inprogress",
        log -> Arrays.copyOf(log, new String(log, ISO_8859_1).indexOf("/the-very-last")));

    assertRefused("neither the log nor a snapshot holds entry");
  }

  @Test
  void aDirectoryWithoutALogYetIsNotTakenOverEither() throws Exception {
    List<String> peers = List.of("a:1:2", "b:1:2", "c:1:2");
    DataDirectory.open(dir.resolve("new"), "a:1:2", peers).close();

    assertThatIOException()
        .isThrownBy(() -> DataDirectory.open(dir.resolve("new"), "b:1:2", peers))
        .withMessageContaining("belongs to member a:1:2");
  }

  @Test
  void aDamagedLogStopsTheDaemon() throws Exception {
    edit("log_inprogress", log -> flip(log, 8, 128));
    assertRefused("at byte 8 is corrupt");
  }

  @Test
  void aShortenedClosedSegmentStopsTheDaemon() throws Exception {
    Files.delete(find("snapshot."));
    edit("log_0-", log -> Arrays.copyOf(log, 8));
    assertRefused("it ends before entry 0");
  }

  @Test
  void damageToWhatTheSnapshotCoversDoesNoHarm() throws Exception {
    edit("log_0-", log -> flip(log, 20, 1));
    assertThat(stored()).isEqualTo(STORED);
  }

  @Test
  void aMissingLogStopsTheDaemon() throws Exception {
    Files.delete(find("log_inprogress"));
    assertRefused("neither the log nor a snapshot holds entry");
  }

  @Test
  void aDamagedSnapshotStopsTheDaemon() throws Exception {
    edit("snapshot.", snapshot -> flip(snapshot, 30, 1));
    assertRefused("its checksum is wrong");
  }

  @Test
  void aLostVoteStopsTheDaemon() throws Exception {
    Files.write(find("raft-meta"), new byte[0]);
    assertRefused("it holds no term and vote");
  }

  @Test
  void aLostIdentityStopsTheDaemon() throws Exception {
    Files.delete(find("identity"));
    assertRefused("identity is damaged: it is missing");
  }

  @Test
  void aNewerFormatStopsTheDaemon() throws Exception {
    Files.writeString(find("identity"), "format=2\n");
    assertRefused("has format 2, from a newer release; this one reads format 1");
  }

  @Test
  void aDirectoryOfOtherFilesIsLeftAlone() throws Exception {
    data = dir;
    assertRefused("holds other files");
  }

  @Test
  void aDirectoryServesOnlyItsOwnMember() throws Exception {
    assertThatIOException()
        .isThrownBy(() -> DataDirectory.open(data, "a:1:2", List.of("a:1:2", "b:1:2", "c:1:2")))
        .withMessageContaining("belongs to a server without --peers, not to member a:1:2");
  }

  private void recover() throws IOException {
    try (DataDirectory directory =
        DataDirectory.open(data, DataDirectory.ALONE, List.of(DataDirectory.ALONE))) {
      directory.recover();
    }
  }

  private List<Entry> stored() throws Exception {
    try (LocalRegistry server = new LocalRegistry(data);
        NameClient names = server.client()) {
      return names.list("/");
    }
  }

  private void assertRefused(String reason) throws IOException {
    Map<Path, String> before = contents();
    assertThatIOException().isThrownBy(this::stored).withMessageContaining(reason);
    assertThat(contents()).isEqualTo(before);
  }

  private Map<Path, String> contents() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    for (Path file : files()) {
      contents.put(file, HexFormat.of().formatHex(Files.readAllBytes(file)));
    }
    return contents;
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(data)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private Path find(String start) throws IOException {
    return files().stream()
        .filter(file -> file.getFileName().toString().startsWith(start))
        .findFirst()
        .orElseThrow();
  }

  private void edit(String start, UnaryOperator<byte[]> change) throws IOException {
    Files.write(find(start), change.apply(Files.readAllBytes(find(start))));
  }

  private static byte[] flip(byte[] bytes, int at, int bit) {
    byte[] flipped = bytes.clone();
    flipped[at] = (byte) (flipped[at] ^ bit);
    return flipped;
  }
}
