package dev.writ.nameserver.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.statemachine.impl.SimpleStateMachineStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.apache.ratis.util.FileUtils;

/**
 * Checks Ratis's files before Ratis opens them. Left to itself it refuses a torn write in
 * preallocated space, yet cuts a log at a damaged length and starts without a missing segment.
 */
final class RaftFiles {
  /** Ours, beside Ratis's files: the {@link AppliedIndex}. */
  static final String APPLIED = "applied";

  /** For snapshots that are being written or received. */
  static final String TMP = "tmp";

  private RaftFiles() {}

  static void recover(Path group) throws IOException {
    Path current = group.resolve("current");
    checkVote(current.resolve("raft-meta"));
    long next = checkSnapshot(group.resolve("sm")) + 1;
    List<Segment> segments = new ArrayList<>();
    for (Path file : list(current)) {
      Segment.check(file).ifPresent(segments::add);
    }
    segments.sort(Comparator.comparingLong(Segment::first));
    for (Segment segment : segments) {
      if (segment.first() > next) {
        throw missing(current, next);
      }
      next = Math.max(next, segment.first() + segment.entries());
    }
    if (indexOfMembers(current.resolve("raft-meta.conf")) >= next
        || AppliedIndex.read(group.resolve(APPLIED)) >= next) {
      throw missing(current, next);
    }

    for (Segment segment : segments) {
      segment.cutTornWrite();
    }
    FileUtils.deleteFully(group.resolve(TMP));
  }

  private static void checkVote(Path file) throws IOException {
    if (!Files.exists(file)) {
      throw new DamageException(file, "it is missing");
    }
    Properties fields = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      fields.load(in);
    } catch (IllegalArgumentException e) {
      fields.clear();
    }
    if (!fields.getProperty("term", "").matches("\\d+") || !fields.containsKey("votedFor")) {
      throw new DamageException(file, "it holds no term and vote");
    }
  }

  /** Returns the last index that the newest snapshot covers, or -1. */
  private static long checkSnapshot(Path directory) throws IOException {
    long newest = -1;
    Path newestFile = null;
    for (Path file : list(directory)) {
      Matcher name =
          SimpleStateMachineStorage.SNAPSHOT_REGEX.matcher(file.getFileName().toString());
      if (name.matches() && Long.parseLong(name.group(2)) > newest) {
        newest = Long.parseLong(name.group(2));
        newestFile = file;
      }
    }
    if (newestFile != null) {
      SnapshotFile.verify(newestFile);
    }
    return newest;
  }

  /**
   * Ratis copies each list of members here once it is applied, and every leader begins with one. So
   * this index gives away a log whose newest segments are gone. A copy without a term came with a
   * snapshot, and proves nothing.
   */
  private static long indexOfMembers(Path members) throws IOException {
    if (!Files.exists(members)) {
      return -1;
    }
    try {
      LogEntryProto entry = LogEntryProto.parseFrom(Files.readAllBytes(members));
      if (entry.hasConfigurationEntry()) {
        return entry.getTerm() > 0 ? entry.getIndex() : -1;
      }
    } catch (InvalidProtocolBufferException e) {
      throw new DamageException(members, "it cannot be read");
    }
    throw new DamageException(members, "it lists no members");
  }

  private static DamageException missing(Path log, long index) {
    return new DamageException(log, "neither the log nor a snapshot holds entry " + index);
  }

  private static List<Path> list(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files.toList();
    }
  }
}
