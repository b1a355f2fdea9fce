package dev.writ.internal.ring;

import static com.google.common.base.Verify.verify;

import dev.writ.fuzz.Target;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Plays a peer that writes to a ring and its socket, and damages both. An input is a list of steps,
 * each a byte for its kind and two for its argument. Nothing but an {@link IOException} may come of
 * it, and unless the peer has forged something, what is delivered must be the start of what it
 * sent.
 */
public final class RingTarget implements Target {
  private static final int MOST_STEPS = 300;
  private static final long KEY = 0x5eed_1e55_c0ff_ee11L;
  private static final byte[] ZEROS = new byte[Layout.SEAL];

  /** What the peer sends, over and over. Its length is a prime, so that no lap repeats another. */
  private static final byte[] TEXT = new byte[65_537];

  static {
    new Random(1).nextBytes(TEXT);
  }

  private enum Step {
    SEND,
    BEGIN,
    WAKE,
    END,
    POLL,
    SLEEP,
    REPLY,
    TAKE_REPLIES,
    DAMAGE_RECORDS,
    DAMAGE_WORD,
    FORGE_RECORD,
    FORGE_BEGINNING,
    FORGE_SIGNAL,
    CLOSE
  }

  private final ByteBuffer file = ByteBuffer.allocateDirect(Layout.FILE_BYTES);

  @Override
  public boolean run(byte[] input) {
    file.put(0, ZEROS).put(Layout.SEAL, RingMemory.sealOf(KEY).array());
    try (DivertedLink link = new DivertedLink(new RingMemory(file, KEY))) {
      Peer peer = new Peer(link);
      ByteBuffer steps = ByteBuffer.wrap(input, 0, Math.min(input.length, 3 * MOST_STEPS));
      while (steps.remaining() >= 3 && link.isOpen()) {
        peer.take(Step.values()[(steps.get() & 0xff) % Step.values().length], steps.getChar());
        link.turn();
      }
      if (link.failure != null && !(link.failure instanceof IOException)) {
        throw new AssertionError(link.failure);
      }
      peer.checkNothingIsLost();
      return peer.delivered > 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "000010 010000 000030 040000 050000 000001 030000 000020",
            "010000" + "00ffff 040000".repeat(10) + "0d0000",
            "010000 000100 040000" + "06ffff".repeat(9) + "050000 070000 020000 040000 030000",
            "010000 000100 040000 000100 080010 040000 090000 0a0008 0b0001 0c0000")
        .map(steps -> HexFormat.of().parseHex(steps.replace(" ", "")))
        .toList();
  }

  private final class Peer {
    private final DivertedLink link;
    private final RingMemory memory = new RingMemory(file, KEY);
    private final RingWriter writer = new RingWriter(memory, Layout.TO_SERVER, () -> {});
    private final RingReader reader = new RingReader(memory, Layout.TO_CLIENT, () -> {});
    private boolean begun;
    private boolean ended;
    private boolean forged;
    private boolean damaged;
    private long sent;
    private long delivered;

    Peer(DivertedLink link) {
      this.link = link;
      link.receiver = this::check;
    }

    private void check(ByteBuf bytes) {
      while (bytes.isReadable() && !forged) {
        ByteBuf expected = textAt(delivered, bytes.readableBytes());
        verify(bytes.readSlice(expected.readableBytes()).equals(expected), "wrong bytes");
        delivered += expected.readableBytes();
        verify(delivered <= sent, "more bytes than were sent");
      }
    }

    void checkNothingIsLost() {
      if (!forged && !damaged) {
        link.ifDiverted(Diversion::readLast);
        verify(link.isOpen() && delivered == sent, "bytes of an honest peer were lost");
      }
    }

    private static ByteBuf textAt(long position, int most) {
      int from = (int) (position % TEXT.length);
      return Unpooled.wrappedBuffer(TEXT, from, Math.min(most, TEXT.length - from));
    }

    void take(Step step, int argument) throws IOException {
      try {
        switch (step) {
          case SEND -> send(textAt(sent, argument + 1));
          case BEGIN -> begin(sent);
          case WAKE -> signal(RingOutput.WAKE);
          case END -> end();
          case POLL -> link.ifDiverted(Diversion::poll);
          case SLEEP -> {
            link.ifDiverted(Diversion::prepareToSleep);
            link.ifDiverted(Diversion::woke);
          }
          case REPLY -> link.reply(textAt(0, argument));
          case TAKE_REPLIES -> takeReplies();
          case DAMAGE_RECORDS -> flip(writer.position() - 1 - (argument >> 3), argument & 7);
          case DAMAGE_WORD -> damageWord(argument);
          case FORGE_RECORD -> forgeRecord((short) argument);
          case FORGE_BEGINNING -> {
            forged = true;
            begin(sent + (short) argument);
          }
          case FORGE_SIGNAL -> {
            forged = true;
            link.readSocket(Unpooled.copyShort(argument));
          }
          case CLOSE -> link.ifDiverted(Diversion::readLast);
        }
      } catch (IOException hurtItself) {
        forged = true;
      }
    }

    private void send(ByteBuf bytes) throws IOException {
      if (begun && !ended) {
        writer.write(bytes);
        sent += bytes.readerIndex();
      } else {
        sent += bytes.readableBytes();
        link.readSocket(bytes);
      }
    }

    private void begin(long offset) throws IOException {
      if (!begun) {
        begun = true;
        writer.write(Unpooled.buffer().writeLongLE(offset));
        signal(RingOutput.WAKE);
      }
    }

    private void end() throws IOException {
      if (begun && !ended) {
        writer.end();
        signal(RingOutput.END);
        ended = true;
      }
    }

    private void signal(byte signal) {
      if (begun && !ended) {
        link.readSocket(Unpooled.wrappedBuffer(new byte[] {signal}));
      }
    }

    private void takeReplies() throws IOException {
      for (ByteBuf reply = reader.read(); reply != null; reply = reader.read()) {
        reply.release();
      }
    }

    private void flip(long position, int bit) {
      damaged = true;
      int offset = Layout.offsetOf(Layout.TO_SERVER, position);
      file.put(offset, (byte) (file.get(offset) ^ 1 << bit));
    }

    private void damageWord(int argument) throws IOException {
      damaged = true;
      int ring = (argument & 1) == 0 ? Layout.TO_SERVER : Layout.TO_CLIENT;
      List<Integer> words =
          List.of(
              ring + Layout.CONSUMED,
              ring + Layout.READER_REQUEST,
              ring + Layout.WRITER_REQUEST,
              Layout.SEAL);
      memory.set(words.get(argument >> 1 & 3), (short) argument >> 3 << 8);
    }

    private void forgeRecord(int length) throws IOException {
      forged = true;
      int offset = Layout.offsetOf(Layout.TO_SERVER, writer.position());
      memory.set(offset + Layout.LENGTH_AND_CHECKSUM, 2L * length);
      memory.set(offset, writer.position() ^ KEY);
    }
  }
}
