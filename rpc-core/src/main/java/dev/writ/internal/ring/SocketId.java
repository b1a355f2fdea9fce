package dev.writ.internal.ring;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Which file a Unix socket is, by whatever path it is reached. If a client has dialled another than
 * the server listens on, something forwards the bytes, and must go on seeing them.
 */
record SocketId(long device, long inode) {
  static SocketId of(Path socket) throws IOException {
    return new SocketId(
        (long) Files.getAttribute(socket, "unix:dev"),
        (long) Files.getAttribute(socket, "unix:ino"));
  }

  static SocketId read(ByteBuf in) {
    return new SocketId(in.readLong(), in.readLong());
  }

  void write(ByteBuf out) {
    out.writeLong(device).writeLong(inode);
  }
}
