package dev.writ.benchmarks.rpc.peers;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import io.aeron.Aeron;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.Header;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The {@link PollingFloor} over Aeron's IPC, which gives queues and not calls. The driver is in the
 * server's JVM, and mostly sleeps: IPC's messages do not pass through it.
 */
public final class AeronIpc implements Framework {
  private static final String CHANNEL = "aeron:ipc?term-length=4m|mtu=65504";
  private static final int REQUESTS = 1;
  private static final int REPLIES = 2;

  @Override
  public Server serve(Condition condition) {
    int number = LocalPaths.newNumber();
    MediaDriver driver =
        MediaDriver.launch(
            new MediaDriver.Context()
                .aeronDirectoryName(LocalPaths.memory(number).toString())
                .dirDeleteOnShutdown(true)
                .termBufferSparseFile(false)
                .threadingMode(ThreadingMode.SHARED)
                .sharedIdleStrategy(new SleepingMillisIdleStrategy(4)));
    Ends ends = new Ends(number, REQUESTS, REPLIES);
    Thread echo = PollingFloor.serve(ends);
    return new Server(
        number,
        () -> {
          ends.ended = true;
          echo.join();
          driver.close();
        });
  }

  @Override
  public Client connect(int number, Condition condition) {
    return PollingFloor.connect(new Ends(number, REPLIES, REQUESTS));
  }

  private static final class Ends implements Pipe, FragmentHandler {
    private final Aeron aeron;
    private final Subscription in;
    private final Publication out;
    private final UnsafeBuffer sent = new UnsafeBuffer();
    private ByteBuffer received = ByteBuffer.allocate(0);
    private volatile boolean ended;

    Ends(int number, int inStream, int outStream) {
      aeron =
          Aeron.connect(
              new Aeron.Context().aeronDirectoryName(LocalPaths.memory(number).toString()));
      in = aeron.addSubscription(CHANNEL, inStream);
      out = aeron.addExclusivePublication(CHANNEL, outStream);
    }

    @Override
    public int read(ByteBuffer into) {
      int start = into.position();
      received = into;
      in.poll(this, into.remaining() / out.maxPayloadLength());
      return ended ? -1 : into.position() - start;
    }

    @Override
    public void onFragment(DirectBuffer buffer, int offset, int length, Header header) {
      buffer.getBytes(offset, received, length);
    }

    @Override
    public void write(ByteBuffer bytes) {
      int count = Math.min(bytes.remaining(), out.maxPayloadLength());
      sent.wrap(bytes);
      if (out.offer(sent, bytes.position(), count) > 0) {
        bytes.position(bytes.position() + count);
      }
    }

    @Override
    public void close() {
      aeron.close();
    }
  }
}
