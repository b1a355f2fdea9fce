package dev.writ.internal.wire.hadoop;

import static dev.writ.internal.wire.hadoop.Proto.VARINT;

import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;

/** The body of a frame of the SASL exchange. */
record SaslMessage(int state) {
  static final int SUCCESS = 0;
  static final int NEGOTIATE = 1;
  static final int INITIATE = 2;

  private static final int STATE = 2 << 3 | VARINT;

  static SaslMessage read(ByteBuf in) throws ProtocolException {
    int state = -1;
    for (int end = Proto.enter(in); Proto.hasField(in, end); ) {
      int tag = Proto.readInt(in);
      if (tag == STATE) {
        state = Proto.readInt(in);
      } else {
        Proto.skip(in, tag);
      }
    }
    return new SaslMessage(state);
  }

  void write(ByteBuf out) {
    int start = Proto.begin(out);
    Proto.writeUnsigned(out, STATE, state);
    Proto.end(out, start);
  }
}
