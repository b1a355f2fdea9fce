package dev.writ.names;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.writ.io.Text;
import dev.writ.io.Writable;
import dev.writ.io.WritableUtils;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One address of a name. A name holds at most one entry for each address. Only {@link #readFields}
 * changes an entry, and the name server stores these same bytes, so their layout must never change.
 */
public final class Entry implements Writable {
  /** The largest weight. */
  public static final int MAX_WEIGHT = 10_000;

  /** The most that the keys and values of one entry take together, in bytes of UTF-8. */
  public static final int MAX_METADATA_BYTES = 4096;

  /** The most keys in one entry. */
  public static final int MAX_METADATA_KEYS = 64;

  private static final Duration MIN_LEASE = Duration.ofSeconds(1);
  private static final Duration MAX_LEASE = Duration.ofHours(1);

  private String name = "";
  private String target = "";
  private int weight = 1;
  private Map<String, String> metadata = Map.of();
  private long lease;
  private int leaseMillis;

  private Entry() {}

  /** A permanent entry of weight 1. Throws {@code IllegalArgumentException} if it is malformed. */
  public static Entry of(String name, String target) {
    Entry entry = new Entry();
    entry.name = Names.name(name);
    entry.target = Addresses.check(target);
    return entry;
  }

  /** Reads what {@link #write} wrote. */
  public static Entry read(DataInput in) throws IOException {
    Entry entry = new Entry();
    entry.readFields(in);
    return entry;
  }

  /** A copy that gets this share of the calls, relative to the name's other entries. */
  public Entry withWeight(int weight) {
    checkArgument(
        weight >= 1 && weight <= MAX_WEIGHT,
        "weight must be from 1 to %s, but was %s",
        MAX_WEIGHT,
        weight);
    Entry copy = copy();
    copy.weight = weight;
    return copy;
  }

  /** A copy with this metadata in place of its own. */
  public Entry withMetadata(Map<String, String> metadata) {
    checkMetadata(metadata);
    Entry copy = copy();
    copy.metadata = frozen(new TreeMap<>(metadata));
    return copy;
  }

  /** A copy that lasts while a lease is renewed. {@link NameClient#lease} does that for you. */
  public Entry withLease(long id, Duration time) {
    checkArgument(id != 0, "a lease's id cannot be 0");
    if (time.compareTo(MIN_LEASE) < 0 || time.compareTo(MAX_LEASE) > 0) {
      throw new IllegalArgumentException("a lease lasts from 1 s to 1 h, but was " + time);
    }
    Entry copy = copy();
    copy.lease = id;
    copy.leaseMillis = (int) time.toMillis();
    return copy;
  }

  /**
   * Returns a validated copy, or throws {@code IllegalArgumentException}. Use it on an entry from a
   * peer, because reading one does not apply the rules that {@link #of} does.
   */
  public Entry checked() {
    Entry checked = of(name, target).withWeight(weight).withMetadata(metadata);
    return isLeased() ? checked.withLease(lease, leaseTime()) : checked;
  }

  /** The name, as {@link Names#name} spells it. */
  public String name() {
    return name;
  }

  /** The address, ready for {@code RpcClient.proxy}. */
  public String target() {
    return target;
  }

  public int weight() {
    return weight;
  }

  /** Unmodifiable, and sorted by key. */
  public Map<String, String> metadata() {
    return metadata;
  }

  public boolean isLeased() {
    return lease != 0;
  }

  /** The id of the lease, or 0 if the entry is permanent. */
  public long lease() {
    return lease;
  }

  /** How long the entry outlives the last renewal of its lease. */
  public Duration leaseTime() {
    return Duration.ofMillis(leaseMillis);
  }

  /** About how many bytes the entry takes in memory. Its written form takes under twice that. */
  public int footprint() {
    int bytes = 200 + 2 * (name.length() + target.length());
    for (Map.Entry<String, String> pair : metadata.entrySet()) {
      bytes += 160 + 2 * (pair.getKey().length() + pair.getValue().length());
    }
    return bytes;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    Text.writeString(out, name);
    Text.writeString(out, target);
    WritableUtils.writeVInt(out, weight);
    WritableUtils.writeVInt(out, metadata.size());
    for (Map.Entry<String, String> pair : metadata.entrySet()) {
      Text.writeString(out, pair.getKey());
      Text.writeString(out, pair.getValue());
    }
    WritableUtils.writeVLong(out, lease);
    WritableUtils.writeVInt(out, leaseMillis);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    name = Text.readString(in);
    target = Text.readString(in);
    weight = WritableUtils.readVInt(in);
    int keys = WritableUtils.readVInt(in);
    if (keys > MAX_METADATA_KEYS) {
      throw new IOException(tooManyKeys(keys));
    }
    Map<String, String> pairs = new TreeMap<>();
    for (int i = 0; i < keys; i++) {
      pairs.put(Text.readString(in), Text.readString(in));
    }
    metadata = frozen(pairs);
    lease = WritableUtils.readVLong(in);
    leaseMillis = WritableUtils.readVInt(in);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Entry that
        && name.equals(that.name)
        && target.equals(that.target)
        && weight == that.weight
        && metadata.equals(that.metadata)
        && lease == that.lease
        && leaseMillis == that.leaseMillis;
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, target);
  }

  @Override
  public String toString() {
    return name
        + " -> "
        + target
        + (weight == 1 ? "" : ", weight " + weight)
        + (metadata.isEmpty() ? "" : ", " + Names.printable(metadata.toString()))
        + (isLeased() ? ", leased" : "");
  }

  private Entry copy() {
    Entry copy = new Entry();
    copy.name = name;
    copy.target = target;
    copy.weight = weight;
    copy.metadata = metadata;
    copy.lease = lease;
    copy.leaseMillis = leaseMillis;
    return copy;
  }

  private static void checkMetadata(Map<String, String> metadata) {
    if (metadata.size() > MAX_METADATA_KEYS) {
      throw new IllegalArgumentException(tooManyKeys(metadata.size()));
    }
    long bytes = 0;
    for (Map.Entry<String, String> pair : metadata.entrySet()) {
      checkArgument(!pair.getKey().isEmpty(), "a metadata key cannot be empty");
      String text = pair.getKey() + "=" + Objects.requireNonNull(pair.getValue(), pair.getKey());
      if (!UTF_8.newEncoder().canEncode(text)) {
        throw new IllegalArgumentException(
            "metadata " + Names.quote(text) + " is not valid Unicode");
      }
      bytes += text.getBytes(UTF_8).length - 1;
    }
    if (bytes > MAX_METADATA_BYTES) {
      throw new IllegalArgumentException(
          "metadata may take " + MAX_METADATA_BYTES + " bytes, but takes " + bytes);
    }
  }

  private static String tooManyKeys(int keys) {
    return "metadata may have " + MAX_METADATA_KEYS + " keys, but has " + keys;
  }

  private static Map<String, String> frozen(Map<String, String> pairs) {
    // A single pair needs no sorting, and Map.copyOf holds it in half the memory of a TreeMap.
    return pairs.size() <= 1 ? Map.copyOf(pairs) : Collections.unmodifiableMap(pairs);
  }
}
