package dev.writ.benchmarks.codec;

import static com.google.common.base.Preconditions.checkState;

import dev.writ.benchmarks.codec.Trip.Alphabet;
import dev.writ.io.Codec;
import dev.writ.io.RawComparator;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntBinaryOperator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Sorts a million written pairs of strings, with the quicksort of Hadoop's own sort buffer. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 1)
@Measurement(iterations = 3)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class SortBenchmark {
  private static final int KEYS = 1_000_000;

  record Pair(String first, String second) {}

  /** The same key without a comparator of its own, so that Hadoop decodes it to compare. */
  public static final class HadoopPair implements WritableComparable<HadoopPair> {
    private final Text first = new Text();
    private final Text second = new Text();

    @Override
    public void write(DataOutput out) throws IOException {
      first.write(out);
      second.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      first.readFields(in);
      second.readFields(in);
    }

    @Override
    public int compareTo(HadoopPair other) {
      int order = first.compareTo(other.first);
      return order != 0 ? order : second.compareTo(other.second);
    }
  }

  private final Codec<Pair> codec = Codec.of(Pair.class);
  private final RawComparator<Pair> derived = codec.comparator();
  private final WritableComparator fallback = WritableComparator.get(HadoopPair.class);
  private Keys unsorted;
  private Keys keys;

  /** Ten keys share each first string, so that the second matters. */
  @Setup
  public void setUp() throws IOException {
    Random random = new Random(1);
    String[] firsts = new String[KEYS / 10];
    Arrays.setAll(firsts, unused -> Alphabet.ASCII.draw(random, 4, 16));
    unsorted =
        new Keys(
            KEYS,
            out -> {
              String first = firsts[random.nextInt(firsts.length)];
              codec.write(new Pair(first, Alphabet.ASCII.draw(random, 4, 16)), out);
            });
  }

  @Benchmark
  public void derived() {
    sort((i, j) -> keys.compare(derived, i, j));
  }

  @Benchmark
  public void hadoopFallback() {
    sort((i, j) -> keys.compare(fallback, i, j));
  }

  private void sort(IntBinaryOperator order) {
    keys = new Keys(unsorted);
    IndexedSortable sortable =
        new IndexedSortable() {
          @Override
          public int compare(int i, int j) {
            return order.applyAsInt(i, j);
          }

          @Override
          public void swap(int i, int j) {
            keys.swap(i, j);
          }
        };
    new QuickSort().sort(sortable, 0, KEYS);
  }

  @TearDown
  public void checkOrder() {
    for (int i = 1; i < KEYS; i++) {
      checkState(keys.compare(fallback, i - 1, i) <= 0, "Key %s is misplaced", i);
    }
  }
}
