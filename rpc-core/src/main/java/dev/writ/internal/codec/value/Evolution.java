package dev.writ.internal.codec.value;

import dev.writ.internal.codec.value.WireType.Member;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Adapts our coders to the types in one peer's description. Whatever is laid out as ours keeps its
 * coder, and so its speed. The description is untrusted, so the work has a budget, and records wait
 * in a queue lest a long chain of them exhaust the stack. Owned by one thread.
 */
final class Evolution {
  private static final int MOST_STEPS = 100_000;

  private final Map<List<Object>, Coder> adapted = new HashMap<>();
  private final Queue<EvolvedRecord> unlinked = new ArrayDeque<>();
  private int steps;

  private Evolution() {}

  /** Slots that read what was written as {@code peer} and give values for {@code ours}. */
  static Slot[] adapt(Slot[] ours, List<WireType> peer) throws IOException {
    Evolution evolution = new Evolution();
    Slot[] slots = new Slot[ours.length];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = evolution.adapt(ours[i], peer.get(i));
    }
    while (!evolution.unlinked.isEmpty()) {
      evolution.unlinked.remove().link(evolution);
    }
    return slots;
  }

  Slot adapt(Slot ours, WireType peer) throws IOException {
    return slotFor(ours, peer, adapt(ours.coder(), peer, ours.place()));
  }

  /** The slot that reads the elements of a peer's array, list or set. */
  Slot adaptElements(Slot ours, WireType sequence) throws IOException {
    WireType sent = sequence.argument(0);
    if (sequence.kind() != Kind.ARRAY || !sent.kind().isPrimitive()) {
      return adapt(ours, sent);
    }
    Coder coder = EvolvedPrimitive.of(ours.place(), sent, /* isLittleEndian= */ true, ours.type());
    return slotFor(
        ours, sent, coder != null ? coder : new Mismatch(ours.place(), sent, ours.type()));
  }

  /** A mismatch fails even for a null, so it reads no presence byte first. */
  private static Slot slotFor(Slot ours, WireType sent, Coder coder) {
    boolean marked = !sent.kind().isPrimitive() && !(coder instanceof Mismatch);
    return new Slot(ours.place(), coder, marked, ours.nullable());
  }

  Coder adapt(Coder ours, WireType peer, String place) throws IOException {
    spend(1);
    List<Object> pair = List.of(ours, peer);
    Coder coder = adapted.get(pair);
    if (coder == null) {
      coder = ours.type.hasLayoutOf(peer) ? ours : evolve(ours, peer, place);
    }
    if (coder == null) {
      return new Mismatch(place, peer, ours.type);
    }
    adapted.put(pair, coder);
    return coder;
  }

  private @Nullable Coder evolve(Coder ours, WireType peer, String place) throws IOException {
    Kind kind = ours.type.kind();
    Coder coder = EvolvedPrimitive.of(place, peer, /* isLittleEndian= */ false, ours.type);
    if (coder == null && (kind == peer.kind() || (kind.isSequence() && peer.kind().isSequence()))) {
      coder = ours.evolve(peer, this);
    }
    if (coder instanceof EvolvedRecord evolved) {
      unlinked.add(evolved);
    }
    return coder;
  }

  /** For each of the peer's members, the index of ours with the same name, or -1. */
  int[] match(WireType peer, WireType ours) throws IOException {
    spend(peer.members().size() + ours.members().size());
    Map<String, Integer> indexes = new HashMap<>();
    for (Member member : ours.members()) {
      indexes.put(member.name(), indexes.size());
    }
    return peer.members().stream()
        .mapToInt(sent -> indexes.getOrDefault(sent.name(), -1))
        .toArray();
  }

  private void spend(int cost) throws IOException {
    steps += cost;
    if (steps > MOST_STEPS) {
      throw new IOException("The sender's types take more than " + MOST_STEPS + " steps to match");
    }
  }
}
