package dev.writ.benchmarks.codec;

import static com.google.common.base.Preconditions.checkState;

import dev.writ.benchmarks.codec.Trip.Alphabet;
import dev.writ.benchmarks.codec.Trip.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Encodes and decodes one record, or a list of them. The values vary, and so do their lengths. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 4, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 4, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls setUp.
public class RoundTripBenchmark {
  private static final int SAMPLES = 16;

  @Param({"hand-written", "writeUTF", "derived", "wire", "hadoop", "protobuf", "fory"})
  public String format;

  @Param({"1", "100"})
  public int records;

  @Param public Alphabet text;

  private final Object[] samples = new Object[SAMPLES];
  private Format codec;
  private int next;

  @Setup
  public void setUp() throws Exception {
    Class<?> type = records == 1 ? Trip.class : Batch.class;
    codec =
        switch (format) {
          case "hand-written" -> new HandWrittenFormat.Writ();
          case "writeUTF" -> new HandWrittenFormat.WritWithUtf();
          case "derived" -> new DerivedFormat<>(type);
          case "wire" -> new WireFormat(type);
          case "hadoop" -> new HandWrittenFormat.Hadoop();
          case "protobuf" -> new ProtobufFormat();
          case "fory" -> new ForyFormat();
          default -> throw new IllegalArgumentException("No format is called " + format);
        };
    Random random = new Random(1);
    for (int i = 0; i < SAMPLES; i++) {
      List<Trip> trips = new ArrayList<>();
      while (trips.size() < records) {
        trips.add(Trip.random(random, text));
      }
      samples[i] = records == 1 ? trips.get(0) : new Batch(trips);
      checkState(samples[i].equals(codec.roundTrip(samples[i])), "%s changed a value", format);
    }
  }

  @Benchmark
  public Object roundTrip() throws IOException {
    return codec.roundTrip(samples[next++ & (SAMPLES - 1)]);
  }
}
