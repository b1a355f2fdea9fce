package dev.writ.benchmarks.rpc.peers;

import dev.writ.benchmarks.rpc.load.Framework;
import dev.writ.benchmarks.rpc.load.Payload;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** The streams of {@link PlainSockets}: a connection for each, with no flow control but TCP's. */
final class SocketStreams {
  /** In the place of a frame's length, this asks for a stream. */
  static final int REQUEST = 0;

  private static final int BUFFER_BYTES = 64 << 10;

  private SocketStreams() {}

  static void receive(int port, Payload payload, int items, Predicate<Object> receiver)
      throws IOException {
    List<Object> samples = payload.samples();
    List<byte[]> frames = framesOf(payload);
    try (Socket socket = new Socket(Framework.address(port).getAddress(), port)) {
      var request = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      request.writeInt(REQUEST);
      request.writeUTF(payload.name());
      request.writeInt(items);
      request.flush();
      var in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
      boolean wanted = true;
      for (int i = 0; i < items && wanted; i++) {
        int turn = i % frames.size();
        byte[] frame = new byte[frames.get(turn).length];
        in.readFully(frame);
        wanted = receiver.test(Arrays.equals(frame, frames.get(turn)) ? samples.get(turn) : frame);
      }
    }
  }

  /** Reads what follows {@link #REQUEST}, and sends the stream. */
  static void send(DataInputStream request, OutputStream socket) throws IOException {
    List<byte[]> frames = framesOf(Payload.valueOf(request.readUTF()));
    int items = request.readInt();
    OutputStream out = new BufferedOutputStream(socket, BUFFER_BYTES);
    for (int i = 0; i < items; i++) {
      out.write(frames.get(i % frames.size()));
    }
    out.flush();
  }

  private static List<byte[]> framesOf(Payload payload) throws IOException {
    Frames encoder = new Frames();
    List<byte[]> frames = new ArrayList<>();
    for (Object sample : payload.samples()) {
      frames.add(encoder.of(payload.shape(), sample));
    }
    return frames;
  }
}
