package dev.writ.internal.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RingTest {
  private static final long KEY = 0x0123_4567_89ab_cdefL;
  private static final int FIRST = Layout.offsetOf(Layout.TO_SERVER, 0);

  private final ByteBuffer file =
      ByteBuffer.allocateDirect(Layout.FILE_BYTES).put(Layout.SEAL, RingMemory.sealOf(KEY).array());
  private final RingMemory memory = new RingMemory(file, KEY);
  private final AtomicInteger readerWoken = new AtomicInteger();
  private final AtomicInteger writerWoken = new AtomicInteger();
  private final RingWriter writer =
      new RingWriter(memory, Layout.TO_SERVER, readerWoken::incrementAndGet);
  private final RingReader reader =
      new RingReader(memory, Layout.TO_SERVER, writerWoken::incrementAndGet);

  private static ByteBuf zeros(int count) {
    return Unpooled.wrappedBuffer(new byte[count]);
  }

  private void readAll(ByteBuf into) throws IOException {
    for (ByteBuf bytes = reader.read(); bytes != null; bytes = reader.read()) {
      into.writeBytes(bytes);
      bytes.release();
    }
  }

  @Test
  void bytesOfAnySizesComeOutInOrderOverManyLaps() throws IOException {
    Random random = new Random(1);
    byte[] text = new byte[12 * Layout.CAPACITY];
    random.nextBytes(text);
    ByteBuf unsent = Unpooled.wrappedBuffer(text);
    ByteBuf received = Unpooled.buffer(text.length);
    while (unsent.isReadable()) {
      int size = Math.min(unsent.readableBytes(), 1 + random.nextInt(1 << random.nextInt(18)));
      ByteBuf piece = unsent.readSlice(size);
      while (!writer.write(piece)) {
        readAll(received);
      }
    }
    writer.end();
    assertThat(reader.isAtEnd()).isFalse();
    readAll(received);

    assertThat(reader.isAtEnd()).isTrue();
    assertThat(received.array()).isEqualTo(text);
  }

  @Test
  void aSleepingReaderIsWokenOnceAndAWakefulOneNever() throws IOException {
    writer.write(zeros(1));
    assertThat(reader.prepareToSleep()).isFalse();
    reader.woke();
    writer.write(zeros(1));
    assertThat(readerWoken).hasValue(0);

    readAll(Unpooled.buffer());
    assertThat(reader.prepareToSleep()).isTrue();
    writer.write(zeros(1));
    writer.write(zeros(1));
    assertThat(readerWoken).hasValue(1);
  }

  @Test
  void aWriterThatSleepsAtAFullRingIsWokenWhenThereIsRoom() throws IOException {
    assertThat(writer.write(zeros(Layout.CAPACITY))).isFalse();
    assertThat(writer.prepareToSleep()).isTrue();
    while (writerWoken.get() == 0) {
      reader.read().release();
    }
    assertThat(writer.hasRoom()).isTrue();
  }

  @Test
  void whatThePeerWroteBeforeItResetTheSocketIsDelivered() throws IOException {
    ByteBuf received = Unpooled.buffer();
    try (DivertedLink link = new DivertedLink(new RingMemory(file, KEY))) {
      link.receiver = received::writeBytes;
      writer.write(zeros(Long.BYTES));
      link.readSocket(Unpooled.wrappedBuffer(new byte[] {RingOutput.WAKE}));
      writer.write(zeros(100));

      link.channel().pipeline().fireExceptionCaught(new IOException("Connection reset by peer"));
      assertThat(link.failure).hasMessage("Connection reset by peer");
      assertThat(received.readableBytes()).isEqualTo(100);
    }
  }

  /** As when the writer is killed or paused there. */
  @Test
  void aRecordThatIsWrittenButForItsStampIsNotSeen() throws IOException {
    writer.write(zeros(100));
    memory.set(FIRST, 0);
    assertThat(reader.read()).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, -1, Layout.LONGEST + 1, Integer.MAX_VALUE, Integer.MIN_VALUE})
  void anImpossibleLengthIsRefused(int length) throws IOException {
    writer.write(zeros(100));
    memory.set(FIRST + Layout.LENGTH_AND_CHECKSUM, length);
    assertThatThrownBy(reader::read)
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining("claims " + length + " bytes");
  }

  @Test
  void changedBytesAreRefused() throws IOException {
    writer.write(zeros(100));
    file.put(FIRST + Layout.HEADER + 99, (byte) 1);
    assertThatThrownBy(reader::read).hasMessageContaining("does not match its checksum");
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, Layout.CAPACITY, Long.MAX_VALUE, Long.MIN_VALUE})
  void aReaderCannotClaimToHaveReadWhatWasNeverWritten(long claimed) throws IOException {
    memory.set(Layout.TO_SERVER + Layout.CONSUMED, claimed);
    assertThatThrownBy(() -> writer.write(zeros(Layout.CAPACITY)))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining("claims to have read " + claimed);
  }
}
