package dev.writ.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

class LeakCheckTest {
  @ExtendWith(LeakCheck.class)
  static class Leaking {
    @Test
    void forgetsABuffer() {
      assertThat(ByteBufAllocator.DEFAULT.buffer().refCnt()).isOne();
    }
  }

  @ExtendWith(LeakCheck.class)
  static class Tidy {
    @Test
    void releasesItsBuffer() {
      assertThat(ByteBufAllocator.DEFAULT.buffer().release()).isTrue();
    }
  }

  @Test
  void failsJustTheClassThatLeaksAndSaysWhere() {
    assertThat(Fixtures.failuresOf(Leaking.class))
        .singleElement()
        .extracting(Throwable::getMessage)
        .asString()
        .startsWith("A ByteBuf was never released.")
        .contains("forgetsABuffer");
    assertThat(Fixtures.failuresOf(Tidy.class)).isEmpty();
  }
}
