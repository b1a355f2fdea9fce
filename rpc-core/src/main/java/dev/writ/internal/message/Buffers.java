package dev.writ.internal.message;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelConfig;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollSocketChannelConfig;
import io.netty.util.internal.PlatformDependent;

/** Where buffers come from, and how large they are. */
public final class Buffers {
  private static final ByteBufAllocator ALLOCATOR = ByteBufAllocator.DEFAULT;

  /** Several parts of a large message fit, so that one system call writes them. */
  private static final WriteBufferWaterMark UNSENT = new WriteBufferWaterMark(512 << 10, 1 << 20);

  /** Few, so that bytes are parsed while still in the CPU cache, and replies leave in between. */
  private static final int READS_PER_TURN = 2;

  private Buffers() {}

  public static ByteBuf direct(int capacity) {
    return ALLOCATOR.directBuffer(capacity);
  }

  public static long maxDirectMemory() {
    return PlatformDependent.maxDirectMemory();
  }

  public static void configure(ChannelConfig channel) {
    channel
        .setAllocator(ALLOCATOR)
        .setRecvByteBufAllocator(
            new AdaptiveRecvByteBufAllocator(512, 2048, Payload.LARGEST_CHUNK)
                .maxMessagesPerRead(READS_PER_TURN))
        .setWriteBufferWaterMark(UNSENT);
    if (channel instanceof EpollSocketChannelConfig epoll) {
      // Keeps the backlog in the outbox, where a small call can still overtake a large one.
      epoll.setTcpNotSentLowAt(UNSENT.low());
    }
  }
}
