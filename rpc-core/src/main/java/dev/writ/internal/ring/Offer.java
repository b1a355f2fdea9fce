package dev.writ.internal.ring;

import io.netty.buffer.ByteBuf;

/**
 * How a server finds the file that a client has made.
 *
 * @param process the client's id
 * @param descriptor under which the client has the file open
 * @param key the secret in the file's seal
 */
record Offer(int process, int descriptor, long key) {
  static Offer read(ByteBuf in) {
    return new Offer(in.readInt(), in.readInt(), in.readLong());
  }

  void write(ByteBuf out) {
    out.writeInt(process).writeInt(descriptor).writeLong(key);
  }
}
