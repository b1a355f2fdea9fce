package dev.writ.internal.codec.value;

import static dev.writ.internal.codec.classes.ReadScope.charge;
import static dev.writ.internal.codec.classes.ReadScope.inside;

import dev.writ.internal.codec.fields.UnsentFields;
import dev.writ.internal.codec.memory.Footprints;
import dev.writ.internal.codec.value.WireType.Member;
import java.io.DataInput;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a record whose components differ at the sender. Immutable once linked. */
final class EvolvedRecord extends Coder.ReadOnly {
  private final RecordCoder ours;

  /** For each component sent, the index of ours, or -1 if it is to be skipped. */
  private final int[] targets;

  /** For each component sent, how to read it, or null if it is to be skipped. */
  private final @Nullable Slot[] slots;

  /** The indexes of our components that are not sent. */
  private final int[] absent;

  /** The same, as a set. */
  private final BitSet unsent = new BitSet();

  /** The record with the empty containers that stand for absent components. */
  private final long footprint;

  private final UnsentFields defaults;

  EvolvedRecord(RecordCoder ours, WireType peer, int[] targets) {
    super(peer);
    this.ours = ours;
    this.targets = targets;
    slots = new Slot[targets.length];
    unsent.set(0, ours.slots.length);
    Arrays.stream(targets).filter(target -> target >= 0).forEach(unsent::clear);
    absent = unsent.stream().toArray();
    defaults = ours.structure.unsent(unsent);
    footprint = ours.footprint + unsent.stream().mapToLong(i -> ofAbsent(ours.slots[i])).sum();
  }

  private static long ofAbsent(Slot slot) {
    long copy = slot.coder() instanceof ConvertingCoder other ? other.footprintOfAbsent() : 0;
    return copy + ofEmpty(slot.type().kind());
  }

  private static long ofEmpty(Kind kind) {
    return switch (kind) {
      case ARRAY, LIST -> Footprints.object(1, 8);
      case SET, MAP -> Footprints.hashTable(0);
      default -> 0;
    };
  }

  void link(Evolution evolution) throws IOException {
    for (int i = 0; i < targets.length; i++) {
      if (targets[i] >= 0) {
        slots[i] = evolution.adapt(ours.slots[targets[i]], type.members().get(i).type());
      }
    }
  }

  @Override
  Object read(DataInput in, int depth) throws IOException {
    int inner = inside(depth);
    charge(in, footprint);
    @Nullable Object[] components = new Object[ours.slots.length];
    for (int index : absent) {
      Member member = ours.type.members().get(index);
      if (!member.mayBeAbsent()) {
        throw Mismatch.absentComponent(type, member, ours.type);
      }
      components[index] = ours.slots[index].coder().absent();
    }
    List<Member> sent = type.members();
    for (int i = 0; i < slots.length; i++) {
      Slot slot = slots[i];
      if (slot == null) {
        Skipper.skip(sent.get(i).type(), (ValueInput) in, inner);
      } else {
        components[targets[i]] = slot.read(in, inner);
      }
    }
    return RecordCoder.chargeUnsent(in, defaults, ours.construct(components, unsent));
  }
}
