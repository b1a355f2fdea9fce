package dev.writ.internal.codec.value;

import static java.util.stream.Collectors.joining;

import dev.writ.internal.base.Printable;
import dev.writ.internal.codec.classes.ClassPolicy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The values of one message: a method's arguments, its result or a stream's item. Thread-safe. */
public final class Tuple {
  /** Readers are kept for this many peer descriptions, one for each release that is running. */
  private static final int MOST_REMEMBERED = 8;

  private final Slot[] slots;
  private final ClassPolicy policy;
  private final List<WireType> types;
  private final byte[] description;
  private final Reader ownReader;
  private final Map<ByteBuffer, Reader> peerReaders = new ConcurrentHashMap<>();

  Tuple(Slot[] slots, ClassPolicy policy) {
    this.slots = slots;
    this.policy = policy;
    types = Arrays.stream(slots).map(Slot::type).toList();
    description = Description.encode(types);
    ownReader = new Reader(slots, policy);
  }

  public List<WireType> types() {
    return types;
  }

  /** The types as a {@link Description}. The array is shared, and must not be changed. */
  public byte[] description() {
    return description;
  }

  /** Just enough of the types to tell overloads apart, such as {@code int,List,record}. */
  public String shape() {
    return types.stream().map(WireType::erasure).collect(joining(","));
  }

  /** Writes one value for each type. A proxy gives no array for a method without parameters. */
  public void write(@Nullable Object @Nullable [] values, ValueOutput out) throws IOException {
    for (int i = 0; values != null && i < slots.length; i++) {
      write(slots[i], values[i], out);
    }
  }

  /** Writes the only value, or nothing if there are no types. */
  public void writeOne(@Nullable Object value, ValueOutput out) throws IOException {
    if (slots.length > 0) {
      write(slots[0], value, out);
    }
  }

  private static void write(Slot slot, @Nullable Object value, ValueOutput out) throws IOException {
    try {
      slot.write(value, out, 0);
    } catch (StackOverflowError e) {
      throw new IOException("A Writable is nested too deep to write, or contains itself", e);
    }
  }

  /**
   * The reader of what a peer with this description writes. It runs no user's code to find one.
   *
   * @throws IOException if the description is malformed, or of another number of values
   */
  public Reader readerFor(byte[] peerDescription) throws IOException {
    if (Arrays.equals(peerDescription, description)) {
      return ownReader;
    }
    Reader reader = peerReaders.get(ByteBuffer.wrap(peerDescription));
    if (reader == null) {
      reader = adaptTo(Description.decode(peerDescription));
      if (peerDescription.length <= ordinaryLength()) {
        remember(peerDescription, reader);
      }
    }
    return reader;
  }

  private void remember(byte[] peerDescription, Reader reader) {
    if (peerReaders.size() >= MOST_REMEMBERED) {
      peerReaders.clear();
    }
    peerReaders.put(ByteBuffer.wrap(peerDescription.clone()), reader);
  }

  /** How long another release's description may be for all its peers to share one reader. */
  public int ordinaryLength() {
    return 2 * description.length + 256;
  }

  private Reader adaptTo(List<WireType> peer) throws IOException {
    if (peer.size() != types.size()) {
      throw new IOException(
          "The sender has the types %s, but the receiver has %s"
              .formatted(Printable.of(peer.toString()), types));
    }
    return new Reader(Evolution.adapt(slots, peer), policy);
  }
}
