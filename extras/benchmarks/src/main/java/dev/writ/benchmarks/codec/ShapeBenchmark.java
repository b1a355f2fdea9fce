package dev.writ.benchmarks.codec;

import static com.google.common.base.Preconditions.checkState;

import dev.writ.benchmarks.codec.Trip.Alphabet;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

/** Encodes and decodes values that are not records, as the native wire does and as Fory does. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(
    value = 1,
    jvmArgs = {"-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls setUp.
public class ShapeBenchmark {
  @SuppressWarnings("ArrayRecordComponent")
  record Shapes(
      List<String> strings, Map<String, Map<String, Long>> maps, long[] longs, byte[] bytes) {}

  @Param({"wire", "fory"})
  public String format;

  @Param({"strings", "maps", "longs", "bytes"})
  public String shape;

  private Format codec;
  private Object value;

  @Setup
  public void setUp() throws Exception {
    RecordComponent chosen =
        Arrays.stream(Shapes.class.getRecordComponents())
            .filter(component -> component.getName().equals(shape))
            .findAny()
            .orElseThrow();
    value = chosen.getAccessor().invoke(shapes(new Random(1)));
    codec = format.equals("wire") ? new WireFormat(chosen.getGenericType()) : new ForyFormat();
    checkState(Objects.deepEquals(value, roundTrip()), "%s changed a value", format);
  }

  private static Shapes shapes(Random random) {
    List<String> strings = new ArrayList<>();
    Map<String, Map<String, Long>> maps = new HashMap<>();
    for (int i = 0; i < 1000; i++) {
      strings.add(Alphabet.ASCII.draw(random, 3, 12));
      maps.computeIfAbsent("group " + i % 100, unused -> new HashMap<>())
          .put(strings.get(i), random.nextLong());
    }
    byte[] bytes = new byte[1 << 20];
    random.nextBytes(bytes);
    return new Shapes(strings, maps, random.longs(8192).toArray(), bytes);
  }

  @Benchmark
  public Object roundTrip() throws IOException {
    return codec.roundTrip(value);
  }
}
