package dev.writ.benchmarks.codec;

import static com.google.common.base.Preconditions.checkState;

import dev.writ.benchmarks.codec.Trip.Alphabet;
import dev.writ.io.Text;
import dev.writ.io.WritableComparable;
import dev.writ.io.WritableComparator;
import dev.writ.io.WritableUtils;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One raw comparison of two random keys of a built-in type. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(CompareBenchmark.PAIRS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 2, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls setUp.
public class CompareBenchmark {
  static final int PAIRS = 4096;

  /** A number after the class is the length of a prefix that all keys share. */
  @Param({
    "BooleanWritable",
    "ByteWritable",
    "ShortWritable",
    "IntWritable",
    "LongWritable",
    "FloatWritable",
    "DoubleWritable",
    "VIntWritable",
    "VLongWritable",
    "MD5Hash",
    "BytesWritable",
    "Text",
    "Text:12",
    "Text:100"
  })
  public String type;

  private Keys keys;
  private WritableComparator ours;
  private org.apache.hadoop.io.WritableComparator hadoops;

  @Setup
  public void setUp() throws Exception {
    String[] parts = type.split(":", -1);
    String prefix = parts.length == 1 ? "" : "p".repeat(Integer.parseInt(parts[1]));
    Random random = new Random(1);
    keys = new Keys(PAIRS + 1, out -> writeKey(parts[0], prefix, random, out));
    ours =
        WritableComparator.get(
            Class.forName("dev.writ.io." + parts[0]).asSubclass(WritableComparable.class));
    hadoops =
        org.apache.hadoop.io.WritableComparator.get(
            Class.forName("org.apache.hadoop.io." + parts[0])
                .asSubclass(org.apache.hadoop.io.WritableComparable.class));
    checkState(writ() == hadoop(), "The orders of %s differ", type);
  }

  private static void writeKey(String name, String prefix, Random random, DataOutput out)
      throws IOException {
    String text = prefix + Alphabet.ASCII.draw(random, 3, 24);
    switch (name) {
      case "BooleanWritable" -> out.writeBoolean(random.nextBoolean());
      case "FloatWritable" -> out.writeFloat(random.nextFloat(-1, 1));
      case "DoubleWritable" -> out.writeDouble(random.nextGaussian());
      case "VIntWritable", "VLongWritable" ->
          WritableUtils.writeVInt(out, random.nextInt() >> random.nextInt(32));
      case "BytesWritable" -> WritableUtils.writeString(out, text);
      case "Text" -> Text.writeString(out, text);
      case "ByteWritable" -> out.writeByte(random.nextInt());
      case "ShortWritable" -> out.writeShort(random.nextInt());
      case "IntWritable" -> out.writeInt(random.nextInt());
      case "LongWritable" -> out.writeLong(random.nextLong());
      default -> {
        out.writeLong(random.nextLong());
        out.writeLong(random.nextLong());
      }
    }
  }

  @Benchmark
  public int writ() {
    int ascending = 0;
    for (int i = 0; i < PAIRS; i++) {
      ascending += keys.compare(ours, i, i + 1) >>> 31;
    }
    return ascending;
  }

  @Benchmark
  public int hadoop() {
    int ascending = 0;
    for (int i = 0; i < PAIRS; i++) {
      ascending += keys.compare(hadoops, i, i + 1) >>> 31;
    }
    return ascending;
  }
}
