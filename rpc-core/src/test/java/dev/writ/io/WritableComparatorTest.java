package dev.writ.io;

import static dev.writ.io.Family.hex;
import static dev.writ.io.WritableUtils.toByteArray;
import static java.lang.Integer.signum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class WritableComparatorTest {
  private static final class Descending extends LongWritable {
    static {
      WritableComparator.define(Descending.class, new DecreasingComparator());
    }
  }

  private static final class Plain extends IntWritable {}

  @Test
  void aClassIsInitializedSoThatItCanDefineItsComparator() {
    WritableComparator comparator = WritableComparator.get(Descending.class);
    LongWritable one = new LongWritable(1);
    LongWritable two = new LongWritable(2);
    assertThat(compare(comparator, toByteArray(one), toByteArray(two))).isPositive();
    assertThat(comparator.compare((Object) one, two)).isPositive();
  }

  /** Lets no comparison finish until the other thread has decoded its keys too. */
  private static final class Meeting extends IntWritable {
    private static final CyclicBarrier BOTH_DECODED = new CyclicBarrier(2);

    @Override
    public int compareTo(IntWritable other) {
      try {
        BOTH_DECODED.await();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
      return super.compareTo(other);
    }
  }

  @Test
  void threadsDoNotShareTheFallbacksKeys() throws Exception {
    WritableComparator shared = WritableComparator.get(Meeting.class);
    FutureTask<Integer> other =
        new FutureTask<>(() -> compare(shared, hex("00000001"), hex("00000002")));
    new Thread(other).start();
    assertThat(compare(shared, hex("00000004"), hex("00000003"))).isPositive();
    assertThat(other.get()).isNegative();
  }

  @Test
  void theFallbackNamesAKeyThatItCannotRead() {
    assertThatThrownBy(() -> compare(WritableComparator.get(Plain.class), hex("00"), hex("00")))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("Plain key cannot be read");
  }

  @Test
  void rawOrderIsTheDecodedOrderOnBytesThatWeWouldNotWrite() {
    assertThat(compare(new BooleanWritable.Comparator(), hex("02"), hex("01"))).isZero();
    assertThat(compare(new Text.Comparator(), hex("01 61"), hex("8f01 61"))).isZero();
    assertThat(compare(new FloatWritable.Comparator(), hex("ffc00001"), hex("7fc00000"))).isZero();
  }

  @Test
  void aVintThatIsTooLargeOrCutIsRefused() {
    assertThatIOException().isThrownBy(() -> WritableComparator.readVInt(hex("8c80000000"), 0));
    assertThatIOException().isThrownBy(() -> WritableComparator.readVLong(hex("00 8e01"), 1));
  }

  @Test
  void bytesCompareAsUnsignedWhereverTheyFirstDiffer() {
    Random random = new Random(1);
    for (int length = 0; length < 220; length++) {
      for (int at = 0; at < length + 2; at++) {
        byte[] left = new byte[3 + length + random.nextInt(10)];
        random.nextBytes(left);
        byte[] right = Arrays.copyOfRange(left, 2, 3 + length + 2 + random.nextInt(10));
        right[1 + at] = (byte) random.nextInt();
        int rightLength = Math.max(0, length - 2 + random.nextInt(5));
        assertThat(signum(WritableComparator.compareBytes(left, 3, length, right, 1, rightLength)))
            .isEqualTo(
                signum(Arrays.compareUnsigned(left, 3, 3 + length, right, 1, 1 + rightLength)));
      }
    }
  }

  private static int compare(WritableComparator comparator, byte[] left, byte[] right) {
    return comparator.compare(left, 0, left.length, right, 0, right.length);
  }
}
