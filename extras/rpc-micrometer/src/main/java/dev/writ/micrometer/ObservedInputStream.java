package dev.writ.micrometer;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;

/** A result that tells its call how the reading ended. Any thread may close it. */
final class ObservedInputStream extends InputStream {
  private final InputStream content;
  private final ObservedCall call;
  private final Cleaner.Cleanable unlessEnded;

  ObservedInputStream(InputStream content, ObservedCall call) {
    this.content = content;
    this.call = call;
    this.unlessEnded = ObservedStream.DROPPED.register(this, call::cancelled);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    try {
      int count = content.read(target, offset, length);
      if (count < 0) {
        call.end(null);
      }
      return count;
    } catch (IOException e) {
      call.end(e.getCause() instanceof RuntimeException cause ? cause : e);
      throw e;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public int available() throws IOException {
    return content.available();
  }

  @Override
  public void close() throws IOException {
    unlessEnded.clean();
    content.close();
  }
}
