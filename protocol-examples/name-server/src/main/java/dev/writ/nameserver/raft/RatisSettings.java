package dev.writ.nameserver.raft;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.grpc.GrpcTlsConfig;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.LeaderElection;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/** Where we depart from Ratis's defaults, and why. */
final class RatisSettings {
  /**
   * A follower waits at least this long for its leader before it stands for election. {@link
   * Proposer} relies on that, so a later release may not shorten it.
   */
  static final Duration ELECTION_TIMEOUT = Duration.ofMillis(500);

  private RatisSettings() {}

  static RaftProperties alone(Path directory) {
    RaftProperties properties = common(directory);
    RaftConfigKeys.Rpc.setType(properties, new NoNetwork());
    Rpc.setFirstElectionTimeoutMin(properties, millis(10));
    Rpc.setFirstElectionTimeoutMax(properties, millis(20));
    return properties;
  }

  static RaftProperties member(Path directory, String host, int raftPort) {
    RaftProperties properties = common(directory);
    GrpcConfigKeys.Server.setHost(properties, host);
    GrpcConfigKeys.Server.setPort(properties, raftPort);
    // Writes are batched before they reach Ratis, so there is nothing to wait for.
    Log.Appender.setWaitTimeMin(properties, TimeDuration.ZERO);
    // A member that comes back is found at once, not after five seconds.
    Log.Appender.setRetryPolicy(properties, "10ms,10, 200ms," + Integer.MAX_VALUE / 2);
    // A frozen member holds up a split vote for this long.
    Rpc.setRequestTimeout(properties, millis(2000));
    // A new member may be silent for this long while it loads a large snapshot.
    RaftServerConfigKeys.setStagingTimeout(properties, millis(30_000));
    return properties;
  }

  private static RaftProperties common(Path directory) {
    RaftProperties properties = new RaftProperties();
    RaftServerConfigKeys.setStorageDir(properties, List.of(directory.toFile()));
    Rpc.setTimeoutMin(properties, millis(ELECTION_TIMEOUT.toMillis()));
    Rpc.setTimeoutMax(properties, millis(ELECTION_TIMEOUT.toMillis() * 3 / 2));
    // A deposed leader may be the only one with the whole log, so it must soon stand again.
    LeaderElection.setLeaderStepDownWaitTime(properties, millis(1000));
    // A process that was paused for a minute is to carry on, not to shut down.
    RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(36_500, TimeUnit.DAYS));
    // The registry itself recognises resent writes.
    RaftServerConfigKeys.RetryCache.setExpiryTime(properties, millis(1000));

    // Recording each commit in the log would double the syncs.
    Log.setLogMetadataEnabled(properties, false);
    // Small segments, dropped once a snapshot covers them even if a member is down.
    Log.setSegmentSizeMax(properties, SizeInBytes.valueOf("8MB"));
    Log.setPreallocatedSize(properties, SizeInBytes.ONE_MB);
    Log.setSegmentCacheNumMax(properties, 2);
    Log.setPurgeUptoSnapshotIndex(properties, true);
    Log.setPurgeGap(properties, 1);
    RaftServerConfigKeys.Snapshot.setRetentionFileNum(properties, 1);
    return properties;
  }

  static Parameters security(Membership.@Nullable Tls tls) throws IOException {
    Parameters parameters = new Parameters();
    if (tls != null) {
      for (Path file : List.of(tls.certificate(), tls.key(), tls.authority())) {
        if (!Files.isReadable(file)) {
          throw new IOException("cannot read " + file);
        }
      }
      GrpcConfigKeys.TLS.setConf(
          parameters,
          new GrpcTlsConfig(
              tls.key().toFile(), tls.certificate().toFile(), tls.authority().toFile(), true));
    }
    return parameters;
  }

  static TimeDuration millis(long millis) {
    return TimeDuration.valueOf(millis, TimeUnit.MILLISECONDS);
  }
}
