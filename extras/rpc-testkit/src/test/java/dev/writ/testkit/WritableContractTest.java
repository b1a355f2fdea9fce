package dev.writ.testkit;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.io.BytesWritable;
import dev.writ.io.DoubleWritable;
import dev.writ.io.Text;
import dev.writ.io.VLongWritable;
import dev.writ.io.WritableComparable;
import dev.writ.io.WritableComparator;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WritableContractTest {
  /** Correct, and without {@code equals}. Each subclass makes one mistake. */
  static class Count implements WritableComparable<Count> {
    int value;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(value);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      value = in.readInt();
    }

    @Override
    public int compareTo(Count other) {
      return Integer.compare(value, other.value);
    }

    @Override
    public String toString() {
      return "<" + value + ">";
    }
  }

  @Test
  void passesCorrectWritables() {
    assertThatCode(
            () -> {
              WritableContract.check(samples(Count::new));
              WritableContract.check(List.of(new Text(), new Text("é".repeat(200)), new Text("z")));
              WritableContract.check(List.of(new VLongWritable(-1000), new VLongWritable(7)));
              WritableContract.check(List.of(new DoubleWritable(-0.5), new DoubleWritable(3)));
              WritableContract.check(
                  List.of(new BytesWritable(), new BytesWritable(new byte[] {-1, 0})));
            })
        .doesNotThrowAnyException();
  }

  static class ReadsTooLittle extends Count {
    @Override
    public void readFields(DataInput in) throws IOException {
      value = in.readShort();
    }
  }

  @Test
  void findsLeftOverBytes() {
    assertBroken(ReadsTooLittle::new, "readFields takes 2 of the 4 bytes of <1>");
  }

  static class ReadsTooMuch extends Count {
    @Override
    public void readFields(DataInput in) throws IOException {
      value = (int) in.readLong();
    }
  }

  @Test
  void findsMissingBytes() {
    assertBroken(ReadsTooMuch::new, "readFields fails on the 4 bytes of <1>");
    assertThatThrownBy(() -> WritableContract.check(samples(ReadsTooMuch::new)))
        .hasCauseInstanceOf(EOFException.class);
  }

  static class LosesTheSign extends Count {
    @Override
    public void readFields(DataInput in) throws IOException {
      value = in.readInt() & 0xff;
    }
  }

  @Test
  void findsAChangedValue() {
    assertBroken(LosesTheSign::new, "<-2> is read back as <254>");
  }

  static class ChangesOnWrite extends Count {
    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(value++);
    }
  }

  @Test
  void findsAWriteWithASideEffect() {
    assertBroken(ChangesOnWrite::new, "write gives other bytes the second time for <3>");
  }

  static class Accumulates extends Count {
    @Override
    public void readFields(DataInput in) throws IOException {
      value += in.readInt();
    }
  }

  @Test
  void findsStateThatSurvivesReuse() {
    assertBroken(
        Accumulates::new,
        "readFields keeps old state: <1>, read into an instance that held <1>, gives <2>");
  }

  @SuppressWarnings("EqualsHashCode")
  static class HashedByIdentity extends Count {
    @Override
    public boolean equals(Object other) {
      return other instanceof Count count && count.value == value;
    }
  }

  @Test
  void findsAMissingHashCode() {
    assertBroken(HashedByIdentity::new, "the hash code of <1> changes in a round trip");
  }

  static class NeverEqual extends Count {
    @Override
    public int compareTo(Count other) {
      return value < other.value ? -1 : 1;
    }
  }

  @Test
  void findsALopsidedOrder() {
    assertBroken(NeverEqual::new, "compareTo does not give opposite answers for <1> and <1>");
  }

  static class SortedUnsigned extends Count {}

  @Test
  void findsARawComparatorThatDisagrees() {
    WritableComparator.define(
        SortedUnsigned.class,
        new WritableComparator() {
          @Override
          public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
            return compareBytes(a, aStart, aLength, b, bStart, bLength);
          }
        });

    assertBroken(
        SortedUnsigned::new, "for <1> and <-2>, compareTo gives 1 but the raw comparator gives -1");
  }

  static class SortedFromZero extends Count {}

  @Test
  void findsARawComparatorThatIgnoresTheStart() {
    WritableComparator.define(
        SortedFromZero.class,
        new WritableComparator() {
          @Override
          public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
            return Integer.compare(readInt(a, 0), readInt(b, 0));
          }
        });

    assertBroken(
        SortedFromZero::new, "for <1> and <1>, compareTo gives 0 but the raw comparator gives 1");
  }

  @Test
  void refusesSamplesThatProveNothing() {
    assertThatThrownBy(() -> WritableContract.check(List.of(new Text())))
        .hasMessage("Give at least two samples, so that reuse can be checked");
    assertThatThrownBy(() -> WritableContract.check(List.of("a", "b")))
        .hasMessage("java.lang.String is no Writable");
    assertThatThrownBy(() -> WritableContract.check(List.of(new Text(), new BytesWritable())))
        .hasMessageStartingWith("The samples must be of one class");
  }

  private static void assertBroken(Supplier<Count> kind, String complaint) {
    assertThatThrownBy(() -> WritableContract.check(samples(kind)))
        .isInstanceOf(AssertionError.class)
        .hasMessage(kind.get().getClass().getName() + ": " + complaint);
  }

  private static List<Count> samples(Supplier<Count> kind) {
    return IntStream.of(1, -2, 0)
        .mapToObj(
            value -> {
              Count count = kind.get();
              count.value = value;
              return count;
            })
        .toList();
  }
}
