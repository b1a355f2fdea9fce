package dev.writ.nameserver.registry;

import dev.writ.names.Entry;
import dev.writ.names.protocol.Position;
import dev.writ.names.protocol.Update;
import dev.writ.names.protocol.WriteId;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the members replicate. The same writes in the same order give the same state on each.
 *
 * <p>Only the thread that applies the log changes it. Its own lock guards it.
 */
public final class Registry {
  /** The result of a bind that would give a name too many addresses. */
  public static final int TOO_MANY_ADDRESSES = -1;

  /** The result of a write that arrived after a later one of its writer, and was dropped. */
  public static final int SUPERSEDED = -2;

  private final Receipts receipts = new Receipts();
  private Table table = new Table(this::record);
  private History history = new History(new Position(0, 0));
  private long stamp;

  /** Applies a write that the daemon with this stamp put in the log, and returns its result. */
  public synchronized int apply(Write write, long stamp) {
    this.stamp = stamp;
    Command command = write.command();
    return write.id() == null
        ? command.applyTo(table)
        : receipts.once(write.id(), () -> command.applyTo(table));
  }

  private void record(Entry entry, boolean bound) {
    history.add(entry, bound, stamp);
  }

  public synchronized boolean hasApplied(WriteId id) {
    return receipts.covers(id);
  }

  public synchronized boolean hasAddressOf(Entry entry) {
    return table.has(entry.name(), entry.target());
  }

  public synchronized List<Entry> lookup(String name) {
    return table.get(name);
  }

  public synchronized List<Entry> list(String prefix, @Nullable Entry after, int limit) {
    return table.list(prefix, after, limit);
  }

  /** Everything below a prefix at one position. */
  public synchronized Update.Snapshot snapshot(String prefix) {
    return new Update.Snapshot(table.list(prefix, null, Integer.MAX_VALUE), true, history.end());
  }

  /** The next changes below a prefix, or null if the position is too old or of another history. */
  public synchronized Update.@Nullable Changes changesAfter(Position position, String prefix) {
    return history.after(position, prefix);
  }

  public synchronized Position position() {
    return history.end();
  }

  /** The entry that a lease holds, if any. */
  public synchronized @Nullable Entry heldBy(long lease) {
    return table.leases().get(lease);
  }

  public synchronized List<Entry> leased() {
    return List.copyOf(table.leases().values());
  }

  public synchronized int nameCount() {
    return table.names().size();
  }

  public synchronized int leaseCount() {
    return table.leases().size();
  }

  /** About how many bytes of heap the entries take. */
  public synchronized long footprint() {
    return table.footprint();
  }

  /** The most bytes that a snapshot takes. */
  public synchronized long storedBytes() {
    return table.storedBytes() + receipts.storedBytes();
  }

  /** The state as it is now. Only references are copied, so it holds up no one for long. */
  public synchronized Image image() {
    return new Image(history.end(), new ArrayList<>(table.names()), receipts.copy());
  }

  /** Takes the state that {@link Image#write} wrote in place of its own. */
  public synchronized void restore(DataInput in) throws IOException {
    history = new History(new Position(in.readLong(), in.readLong()));
    table = new Table(this::record);
    for (int names = in.readInt(); names > 0; names--) {
      table.load(Entries.read(in));
    }
    receipts.restore(in);
  }

  /** The state of one moment, which can be written while the registry goes on changing. */
  public static final class Image {
    private final Position position;
    private final List<List<Entry>> names;
    private final List<Receipts.Receipt> receipts;

    private Image(Position position, List<List<Entry>> names, List<Receipts.Receipt> receipts) {
      this.position = position;
      this.names = names;
      this.receipts = receipts;
    }

    public void write(DataOutput out) throws IOException {
      out.writeLong(position.revision());
      out.writeLong(position.stamp());
      out.writeInt(names.size());
      for (List<Entry> entries : names) {
        Entries.write(entries, out);
      }
      Receipts.write(receipts, out);
    }
  }
}
