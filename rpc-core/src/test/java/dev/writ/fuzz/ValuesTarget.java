package dev.writ.fuzz;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Shorts;
import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.codec.jdk.JdkValues;
import dev.writ.internal.codec.value.JdkSamples;
import dev.writ.internal.codec.value.PeerClasses;
import dev.writ.internal.codec.value.Tuple;
import dev.writ.internal.codec.value.UnsendableException;
import dev.writ.internal.codec.value.ValueInput;
import dev.writ.internal.message.MessageOutput;
import dev.writ.rpc.Added;
import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The JDK's values, containers and classes, and the changes between releases. What is read must
 * also be written, and then read again. An input is:
 *
 * <pre>
 * | the receiver's type | the size of a description, or 0 for its own | that | a message |
 * </pre>
 */
@SuppressWarnings({"ArrayRecordComponent", "NonApiType"})
final class ValuesTarget implements Target {
  private static final int HEAD = 3;

  static class Bean {
    int count = 1;
    @Added BigDecimal price = BigDecimal.TEN;
    Fixed fixed = new Fixed(List.of(1L), OptionalInt.of(2));

    public void setCount(int count) {
      this.count = Math.abs(count);
    }
  }

  static final class Fixed {
    final List<Long> items;
    final OptionalInt limit;

    Fixed(List<Long> items, OptionalInt limit) {
      this.items = items == null ? List.of() : new ArrayList<>(items);
      this.limit = limit;
    }
  }

  record OtherBean(Long count, long price, OtherFixed fixed) {}

  record OtherFixed(int[] items, Optional<Double> limit, @Added float[] more) {}

  record Containers(
      TreeMap<BigDecimal, ArrayDeque<Short>> sorted,
      EnumMap<DayOfWeek, EnumSet<DayOfWeek>> enums,
      ConcurrentHashMap<LocalDate, Queue<Character>> concurrent,
      ImmutableSortedSet<String> guava,
      @Added PriorityQueue<Byte> queue) {}

  record Plain(Map<Long, Set<Long>> sorted, Map<DayOfWeek, DayOfWeek[]> enums, byte[] queue) {}

  private record Sample(Tuple type, Object value) {}

  private final List<Sample> samples = new ArrayList<>();

  ValuesTarget() {
    add(Bean.class, new Bean());
    add(OtherBean.class, new OtherBean(1L, 2, new OtherFixed(new int[1], Optional.of(1.0), null)));
    add(
        Containers.class,
        new Containers(
            new TreeMap<>(Map.of(BigDecimal.ONE, new ArrayDeque<>(List.of((short) 1)))),
            new EnumMap<>(Map.of(DayOfWeek.MONDAY, EnumSet.of(DayOfWeek.FRIDAY))),
            new ConcurrentHashMap<>(Map.of(LocalDate.EPOCH, new ArrayDeque<>(List.of('a')))),
            ImmutableSortedSet.of("a", "b"),
            new PriorityQueue<>(List.of((byte) 2, (byte) 1))));
    add(Plain.class, new Plain(Map.of(1L, Set.of(2L)), Map.of(), new byte[2]));
    Map<Class<?>, List<Object>> values = JdkSamples.all();
    JdkValues.all().forEach(row -> add(row.type(), values.get(row.type()).get(0)));
  }

  private void add(Type type, Object value) {
    try {
      List<Type> types = List.of(type);
      samples.add(
          new Sample(
              new SharedSettings().values().typesOf(Target.class, types).tuple(types), value));
    } catch (UnsendableException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public boolean run(byte[] input) {
    if (input.length < HEAD) {
      return false;
    }
    Tuple type = samples.get((input[0] & 0xff) % samples.size()).type;
    int end = Math.min(input.length, HEAD + (char) Shorts.fromBytes(input[1], input[2]));
    byte[] description = end == HEAD ? type.description() : Arrays.copyOfRange(input, HEAD, end);
    Object value;
    try {
      value = read(type, description, Arrays.copyOfRange(input, end, input.length));
    } catch (IOException refused) {
      if (hidesFault(refused)) {
        throw new AssertionError("A reader threw something else, which was wrapped", refused);
      }
      return false;
    }
    try {
      read(type, type.description(), write(type, value));
      return true;
    } catch (IOException e) {
      throw new AssertionError("What was read cannot be sent on", e);
    }
  }

  /**
   * Readers wrap whatever is thrown, and these causes are their own faults, with two exceptions.
   */
  private static boolean hidesFault(IOException refused) {
    for (Throwable cause : Throwables.getCausalChain(refused)) {
      String message = String.valueOf(cause.getMessage());
      if (message.endsWith("cannot hold null") || message.startsWith("Cannot cast java.net.Inet")) {
        return false;
      } else if (message.startsWith("Reading ")
          || cause instanceof NullPointerException
          || cause instanceof IndexOutOfBoundsException
          || cause instanceof ClassCastException
          || cause instanceof NegativeArraySizeException) {
        return true;
      }
    }
    return false;
  }

  private static Object read(Tuple type, byte[] description, byte[] message) throws IOException {
    return type.readerFor(description)
        .readOne(new ValueInput(message, 0, message.length, new PeerClasses()));
  }

  private static byte[] write(Tuple type, Object value) throws IOException {
    try (MessageOutput out = MessageOutput.open(1 << 20)) {
      type.writeOne(value, out);
      return out.finish().moveToHeap().bytes();
    }
  }

  /** Each sample goes to its own type, and to those next to it, which include its other release. */
  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (int i = 0; i < samples.size(); i++) {
      Sample sample = samples.get(i);
      byte[] message = write(sample.type, sample.value);
      byte[] description = sample.type.description();
      byte[] size = Shorts.toByteArray((short) description.length);
      seeds.add(Bytes.concat(new byte[] {(byte) i, 0, 0}, message));
      seeds.add(Bytes.concat(new byte[] {(byte) (i ^ 1)}, size, description, message));
    }
    return seeds;
  }
}
