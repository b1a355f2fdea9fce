package dev.writ.internal.value;

import dev.writ.internal.bytes.Input;
import dev.writ.internal.bytes.Lengths;
import java.io.IOException;

/** The values of one message, and the classes that their sender has defined. */
public class ValueInput extends Input {
  private final PeerClasses peerClasses;

  public ValueInput(byte[] bytes, int offset, int length, PeerClasses peerClasses) {
    super(bytes, offset, length);
    this.peerClasses = peerClasses;
  }

  final PeerClasses peerClasses() {
    return peerClasses;
  }

  /**
   * Makes the input end after {@code length} more bytes. Returns, for {@link #unfence}, how many
   * bytes that hides in the window and how many beyond it.
   */
  final long fence(int length) throws IOException {
    require(Lengths.check(length));
    int held = Math.min(length, limit - cursor);
    int hiddenInWindow = limit - cursor - held;
    int hiddenBeyond = beyond - (length - held);
    limit -= hiddenInWindow;
    beyond -= hiddenBeyond;
    return (long) hiddenInWindow << Integer.SIZE | hiddenBeyond;
  }

  final void unfence(long hidden) {
    limit += (int) (hidden >>> Integer.SIZE);
    beyond += (int) hidden;
  }
}
