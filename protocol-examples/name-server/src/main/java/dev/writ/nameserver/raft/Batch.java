package dev.writ.nameserver.raft;

import dev.writ.io.DataInputBuffer;
import dev.writ.io.DataOutputBuffer;
import dev.writ.nameserver.registry.Registry;
import dev.writ.nameserver.registry.Write;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/**
 * One entry of the Raft log: all the writes that were waiting, which share its sync and round trip.
 *
 * <pre>
 * | stamp of the daemon: long | write | write | ... |
 * </pre>
 */
final class Batch {
  /** The reply to a batch, which never leaves the leader's process. */
  record Results(List<Integer> ofWrites) implements Message {
    @Override
    public ByteString getContent() {
      return ByteString.EMPTY;
    }
  }

  private final DataOutputBuffer bytes = new DataOutputBuffer();

  Batch(long stamp) throws IOException {
    bytes.writeLong(stamp);
  }

  void add(Write write) throws IOException {
    write.write(bytes);
  }

  /** With one more write it would still fit in {@link RatisSettings#MESSAGE_BYTES}. */
  boolean isFull() {
    return bytes.getLength() > RatisSettings.MESSAGE_BYTES / 4;
  }

  Message toMessage() {
    return Message.valueOf(ByteString.copyFrom(bytes.getData(), 0, bytes.getLength()));
  }

  static Results apply(ByteString entry, Registry registry) throws IOException {
    DataInputBuffer in = new DataInputBuffer();
    in.reset(entry.toByteArray(), entry.size());
    long stamp = in.readLong();
    List<Integer> results = new ArrayList<>();
    while (in.getPosition() < entry.size()) {
      results.add(registry.apply(Write.read(in), stamp));
    }
    return new Results(results);
  }
}
