package dev.writ.client;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A set whose members are drawn at random by weight. Adding, removing and drawing take the same
 * time however many there are. Not thread-safe.
 *
 * <p>Members whose weights round up to the same power of two share a bucket. A draw picks one of
 * the at most 32 buckets by its total. There it picks members evenly, and keeps one with a chance
 * of its weight over that power, which is more than a half.
 */
final class WeightedSet<T extends WeightedSet.Member> {
  interface Member {
    /** Positive, and the same for as long as it is in a set. */
    int weight();
  }

  private final class Bucket {
    final long ceiling;
    final List<T> members = new ArrayList<>();
    long total;

    Bucket(long ceiling) {
      this.ceiling = ceiling;
    }

    T draw(@Nullable T except, ThreadLocalRandom random) {
      while (true) {
        T member = members.get(random.nextInt(members.size()));
        if (member != except && random.nextLong(ceiling) < member.weight()) {
          return member;
        }
      }
    }
  }

  private final List<Bucket> buckets = new ArrayList<>(1);

  /** Where each member is in its bucket. */
  private final IdentityHashMap<T, Integer> positions = new IdentityHashMap<>(2);

  private long total;

  private static long ceilingOf(int weight) {
    return Long.highestOneBit(2L * weight - 1);
  }

  private Bucket bucketOf(int weight) {
    for (Bucket bucket : buckets) {
      if (bucket.ceiling == ceilingOf(weight)) {
        return bucket;
      }
    }
    Bucket added = new Bucket(ceilingOf(weight));
    buckets.add(added);
    return added;
  }

  boolean isEmpty() {
    return total == 0;
  }

  /** Adds one that is not a member. */
  void add(T member) {
    int weight = member.weight();
    Bucket bucket = bucketOf(weight);
    positions.put(member, bucket.members.size());
    bucket.members.add(member);
    bucket.total += weight;
    total += weight;
  }

  /** Returns whether it was a member. */
  boolean remove(T member) {
    Integer position = positions.remove(member);
    if (position == null) {
      return false;
    }
    int weight = member.weight();
    Bucket bucket = bucketOf(weight);
    T last = bucket.members.remove(bucket.members.size() - 1);
    if (last != member) {
      bucket.members.set(position, last);
      positions.put(last, position);
    } else if (bucket.members.isEmpty()) {
      buckets.remove(bucket);
    }
    bucket.total -= weight;
    total -= weight;
    return true;
  }

  /**
   * Returns null if there is none to draw.
   *
   * @param except a member that is left out
   */
  @Nullable T draw(@Nullable T except) {
    int size = positions.size();
    if (size <= 1) {
      return size == 0 || except != null ? null : buckets.get(0).members.get(0);
    }
    int leftOut = except == null ? 0 : except.weight();
    ThreadLocalRandom random = ThreadLocalRandom.current();
    long point = random.nextLong(total - leftOut);
    for (int i = 0; ; i++) {
      Bucket bucket = buckets.get(i);
      point -=
          bucket.total - (except != null && bucket.ceiling == ceilingOf(leftOut) ? leftOut : 0);
      if (point < 0) {
        return bucket.draw(except, random);
      }
    }
  }
}
