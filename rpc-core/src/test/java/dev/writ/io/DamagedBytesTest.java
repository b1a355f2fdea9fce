package dev.writ.io;

import static dev.writ.io.Family.WRIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.DataInput;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DamagedBytesTest {
  @Provide
  Arbitrary<List<?>> values() {
    return Arbitraries.oneOf(Samples.values(2), Samples.values(1), Samples.arrays())
        .filter(sample -> !sample.get(0).equals("NullWritable"));
  }

  @Property(seed = "1", tries = 500, edgeCases = EdgeCasesMode.NONE)
  void damageIsNeverAnUncheckedException(@ForAll("values") List<?> sample, @ForAll Random random)
      throws Exception {
    byte[] sound = Family.bytesOf(WRIT.build(sample));
    Writable target = (Writable) WRIT.empty((String) sample.get(0), sample.get(1));
    for (DataInput cut : Family.inputs(Arrays.copyOf(sound, random.nextInt(sound.length)))) {
      assertThatIOException().isThrownBy(() -> target.readFields(cut));
    }
    for (int i = 0; i < 10; i++) {
      byte[] damaged = sound.clone();
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      for (DataInput in : Family.inputs(damaged)) {
        Throwable thrown = catchThrowable(() -> target.readFields(in));
        if (thrown != null) {
          assertThat(thrown).isInstanceOf(IOException.class);
        }
      }
    }
  }
}
