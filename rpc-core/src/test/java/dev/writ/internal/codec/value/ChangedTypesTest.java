package dev.writ.internal.codec.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.common.primitives.Primitives;
import com.google.common.reflect.TypeToken;
import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Numbers, boxes and kinds of collection that differ between the sender and the receiver. */
class ChangedTypesTest {
  private static final Map<Class<?>, Function<BigDecimal, Number>> NUMBERS =
      Map.of(
          byte.class, BigDecimal::byteValue,
          short.class, BigDecimal::shortValue,
          int.class, BigDecimal::intValue,
          long.class, BigDecimal::longValue,
          float.class, BigDecimal::floatValue,
          double.class, BigDecimal::doubleValue,
          BigInteger.class, BigDecimal::toBigInteger,
          BigDecimal.class, number -> new BigDecimal(number.toBigInteger()));

  private static Object send(Object value, Class<?> sent, Class<?> received) throws IOException {
    return Peer.of(sent).send(value, Peer.of(received));
  }

  private static BigDecimal exact(Number number) {
    return isFloating(number.getClass())
        ? new BigDecimal(number.doubleValue())
        : new BigDecimal(number.toString());
  }

  private static boolean isFloating(Class<?> type) {
    return Set.of(Float.class, Double.class).contains(Primitives.wrap(type));
  }

  private static List<BigDecimal> edges() {
    List<BigDecimal> edges = new ArrayList<>(List.of(new BigDecimal("0.5"), new BigDecimal("0.1")));
    for (int bits : new int[] {0, 7, 15, 24, 31, 53, 63, 64}) {
      for (int offset = -1; offset <= 1; offset++) {
        BigDecimal edge = BigDecimal.valueOf(2).pow(bits).add(BigDecimal.valueOf(offset));
        edges.addAll(List.of(edge, edge.negate()));
      }
    }
    new Random(4).longs(10).forEach(any -> edges.add(BigDecimal.valueOf(any >> (any & 63))));
    return edges;
  }

  @Test
  void aNumberArrivesInAnotherTypeIfAndOnlyIfItIsTheSameThere() throws IOException {
    for (Class<?> from : NUMBERS.keySet()) {
      for (Class<?> to : NUMBERS.keySet()) {
        Peer sender = Peer.of(from);
        Peer receiver = Peer.of(to);
        boolean meet =
            (from.isPrimitive() && to.isPrimitive()) || !(isFloating(from) || isFloating(to));
        NumberType narrow = NumberType.of(sender.tuple.types().get(0));
        boolean widens = narrow.widensTo(NumberType.of(receiver.tuple.types().get(0)));
        boolean allFit = true;
        for (BigDecimal edge : edges()) {
          Number sent = NUMBERS.get(from).apply(edge);
          Number nearest = NUMBERS.get(to).apply(exact(sent));
          if (meet && exact(nearest).compareTo(exact(sent)) == 0) {
            assertThat(sender.send(sent, receiver)).isEqualTo(nearest);
          } else {
            assertThatIOException()
                .as("%s %s as %s", from, sent, to)
                .isThrownBy(() -> sender.send(sent, receiver));
            allFit = false;
          }
        }
        boolean losesFractions = from == BigDecimal.class && to == BigInteger.class;
        assertThat(widens).as("%s to %s", from, to).isEqualTo(allFit && !losesFractions);
      }
    }
  }

  @Test
  void neitherASignNorAScaleNorANanIsLost() throws IOException {
    assertThat(send(Float.NaN, float.class, double.class)).isEqualTo(Double.valueOf(Double.NaN));
    assertThat(send(-0.0, double.class, float.class)).isEqualTo(Float.valueOf(-0f));
    assertThatIOException().isThrownBy(() -> send(-0.0, double.class, int.class));
    assertThatIOException().isThrownBy(() -> send(Double.NaN, double.class, long.class));
    assertThatIOException().isThrownBy(() -> send(1e300, double.class, float.class));
    assertThatIOException()
        .isThrownBy(() -> send(new BigDecimal("5.00"), BigDecimal.class, long.class))
        .withMessage(
            "The BigDecimal that was sent for the value does not fit in the receiver's long");
    assertThatIOException()
        .isThrownBy(() -> send(1L << 31, long.class, Integer.class))
        .withMessage(
            "The long 2147483648 that was sent for the value does not fit in the receiver's Integer");
  }

  @Test
  void aPrimitiveAndItsBoxStandForEachOtherAlsoInArrays() throws IOException {
    for (Object value : List.of(true, (byte) -2, (short) 258, 'é', 258, 258L, 2.5f, 2.5)) {
      Class<?> box = value.getClass();
      Class<?> primitive = Primitives.unwrap(box);
      assertThat(send(value, box, primitive)).isEqualTo(value);
      assertThat(send(value, primitive, box)).isEqualTo(value);

      Object array = Array.newInstance(primitive, 1);
      Array.set(array, 0, value);
      Object boxes = send(array, array.getClass(), box.arrayType());
      assertThat((Object[]) boxes).containsExactly(value);
      assertThat(send(boxes, box.arrayType(), array.getClass())).isEqualTo(array);
    }
    assertThat(send(new int[] {258, -1}, int[].class, long[].class))
        .isEqualTo(new long[] {258, -1});
  }

  @Test
  void aNullFitsOnlyABox() throws IOException {
    record Boxed(Integer age) {}
    record Plain(int age) {}
    assertThat(send(null, Integer.class, Long.class)).isNull();
    assertThatIOException()
        .isThrownBy(() -> send(new Boxed(null), Boxed.class, Plain.class))
        .withMessage("Expected int, but the data holds null for Plain.age");
    assertThatIOException().isThrownBy(() -> send(new Long[1], Long[].class, long[].class));
  }

  @Test
  void listsSetsAndArraysStandForEachOther() throws IOException {
    Peer list = Peer.of(new TypeToken<List<Integer>>() {});
    Peer set = Peer.of(new TypeToken<Set<Long>>() {});
    assertThat(list.send(Arrays.asList(2, null, 1), set).toString()).isEqualTo("[2, null, 1]");
    assertThat(set.send(Set.of(7L), list)).isEqualTo(List.of(7));
    assertThat(set.send(Set.of(7L), Peer.of(short[].class))).isEqualTo(new short[] {7});
    assertThat(Peer.of(int[].class).send(new int[] {258}, set)).isEqualTo(Set.of(258L));
    assertThatIOException()
        .isThrownBy(() -> list.send(List.of(1, 1), set))
        .withMessage(
            "Of the elements of the value, 2 were sent, but only 1 differ at the receiver");
  }
}
