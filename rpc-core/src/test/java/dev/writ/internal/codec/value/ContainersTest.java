package dev.writ.internal.codec.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.MinMaxPriorityQueue;
import com.google.common.reflect.TypeToken;
import dev.writ.internal.codec.value.Samples.Color;
import dev.writ.internal.codec.value.Samples.Node;
import dev.writ.internal.message.MessageOutput;
import dev.writ.rpc.Added;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({"JdkObsolete", "NonApiType", "StreamToIterable"})
class ContainersTest {
  private static final Peer LIST = Peer.of(new TypeToken<List<Long>>() {});
  private static final Peer MAP = Peer.of(new TypeToken<Map<Long, Long>>() {});

  record All(
      Iterable<Long> iterable,
      Collection<Long> collection,
      ArrayList<Long> arrayList,
      Queue<Long> queue,
      Deque<Long> deque,
      LinkedList<Long> linkedList,
      ArrayDeque<Long> arrayDeque,
      Vector<Long> vector,
      Stack<Long> stack,
      CopyOnWriteArrayList<Long> copyOnWrite,
      ConcurrentLinkedQueue<Long> linkedQueue,
      ConcurrentLinkedDeque<Long> linkedDeque,
      PriorityQueue<Long> priorityQueue,
      ImmutableCollection<Long> immutableCollection,
      ImmutableList<Long> immutableList,
      HashSet<Long> hashSet,
      LinkedHashSet<Long> linkedSet,
      SortedSet<Long> sortedSet,
      NavigableSet<Long> navigableSet,
      TreeSet<Long> treeSet,
      ConcurrentSkipListSet<Long> skipListSet,
      ImmutableSet<Long> immutableSet,
      ImmutableSortedSet<Long> immutableSortedSet,
      HashMap<Long, Long> hashMap,
      LinkedHashMap<Long, Long> linkedMap,
      SortedMap<Long, Long> sortedMap,
      NavigableMap<Long, Long> navigableMap,
      TreeMap<Long, Long> treeMap,
      ConcurrentMap<Long, Long> concurrentMap,
      ConcurrentHashMap<Long, Long> concurrentHashMap,
      ConcurrentNavigableMap<Long, Long> concurrentNavigableMap,
      ConcurrentSkipListMap<Long, Long> skipListMap,
      ImmutableMap<Long, Long> immutableMap,
      ImmutableSortedMap<Long, Long> immutableSortedMap) {}

  static Stream<RecordComponent> declarations() {
    return Stream.of(All.class.getRecordComponents());
  }

  @ParameterizedTest
  @MethodSource("declarations")
  void eachArrivesAsDeclaredAndIsAPlainOneToItsPeers(RecordComponent declared) throws IOException {
    Peer peer = Peer.of(declared.getGenericType());
    boolean isMap = Map.class.isAssignableFrom(declared.getType());
    boolean sorts = Container.of(declared.getType()).isSorted();
    Random random = new Random(declared.getName().hashCode());
    for (int size : new int[] {0, 1, 1100}) {
      List<Long> items = random.longs(size).boxed().toList();
      Map<Long, Long> entries = new LinkedHashMap<>();
      items.forEach(item -> entries.put(item, ~item));
      Peer plain = isMap ? MAP : LIST;

      Object arrived = peer.echo(plain.send(isMap ? entries : items, peer));

      assertThat(arrived).isInstanceOf(declared.getType());
      assertThat(peer.send(arrived, plain))
          .isEqualTo(isMap ? entries : sorts ? items.stream().sorted().toList() : items);
    }
  }

  @Test
  void aCopyCountsInTheDecodingBudget() throws IOException {
    List<Long> items = Collections.nCopies(1000, 1L);
    assertThat(Peer.of(new TypeToken<Queue<Long>>() {}).chargeFor(items))
        .isGreaterThan(LIST.chargeFor(items) + 24 * 1000);

    int constants = Character.UnicodeScript.values().length;
    Peer maps = Peer.of(new TypeToken<List<EnumMap<Character.UnicodeScript, Long>>>() {});
    assertThat(
            maps.chargeFor(
                Collections.nCopies(
                    100,
                    new EnumMap<Character.UnicodeScript, Long>(Character.UnicodeScript.class))))
        .isGreaterThan(100L * 4 * constants);
  }

  @Test
  void thoseOfEnumsArriveEvenIfEmptyOrAbsent() throws IOException {
    record Palette(@Added EnumSet<Color> set, @Added EnumMap<Color, String> map) {}
    record Nothing() {}
    Palette empty = new Palette(EnumSet.noneOf(Color.class), new EnumMap<>(Color.class));
    Palette full = new Palette(EnumSet.allOf(Color.class), new EnumMap<>(Map.of(Color.GREEN, "g")));
    Peer peer = Peer.of(Palette.class);
    assertThat(peer.echo(full)).isEqualTo(full);
    assertThat(peer.echo(empty)).isEqualTo(empty);
    assertThat(Peer.of(Nothing.class).send(new Nothing(), peer)).isEqualTo(empty);
  }

  @Test
  void anIterableIsWalkedOnceAndNoFurtherThanAMessageMayGo() throws IOException {
    Peer peer = Peer.of(new TypeToken<Iterable<Long>>() {});
    Iterable<Long> once = Stream.of(1L, 2L)::iterator;
    assertThat(peer.echo(once)).isEqualTo(List.of(1L, 2L));
    try (MessageOutput out = MessageOutput.open(1 << 16)) {
      assertThatIOException().isThrownBy(() -> peer.tuple.writeOne(Iterables.cycle(1L), out));
    }
  }

  @Test
  void aPriorityQueueKeepsTheOrderInWhichItIsPolled() throws IOException {
    Queue<Long> queue = new PriorityQueue<>(Comparator.reverseOrder());
    queue.addAll(List.of(1L, 2L, 3L, 4L, 5L));
    assertThat(Peer.of(new TypeToken<Queue<Long>>() {}).echo(queue))
        .isEqualTo(List.of(5L, 4L, 3L, 2L, 1L));
  }

  @Test
  void aComparatorIsNotDroppedInSilence() throws IOException {
    Peer peer = Peer.of(new TypeToken<SortedSet<String>>() {});
    assertThatIOException()
        .isThrownBy(() -> peer.write(new TreeSet<>(String.CASE_INSENSITIVE_ORDER)))
        .withMessageStartingWith("The comparator of the value cannot be sent.");
    assertThat(peer.echo(new TreeSet<String>(Comparator.naturalOrder()))).isEqualTo(Set.of());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Peer.of(new TypeToken<TreeMap<Node, String>>() {}))
        .withMessageContaining("only a comparator can sort " + Node.class.getName());
  }

  @Test
  void whatAContainerCannotHoldFails() {
    for (TypeToken<?> type :
        List.of(
            new TypeToken<ArrayDeque<Long>>() {},
            new TypeToken<TreeSet<Long>>() {},
            new TypeToken<ImmutableList<Long>>() {})) {
      assertThatIOException()
          .isThrownBy(() -> LIST.send(Arrays.asList(1L, null), Peer.of(type)))
          .withMessage("The %s of the value cannot hold null", type.getRawType().getSimpleName());
    }
    Peer decimals = Peer.of(new TypeToken<Set<BigDecimal>>() {});
    Set<BigDecimal> alike = Set.of(new BigDecimal("1.0"), new BigDecimal("1.00"));
    assertThatIOException()
        .isThrownBy(() -> decimals.send(alike, Peer.of(new TypeToken<TreeSet<BigDecimal>>() {})))
        .withMessage("Of the value, 2 were sent, but only 1 differ in the receiver's TreeSet");
  }

  @SuppressWarnings("serial")
  static final class Page extends ArrayList<Long> {
    int total;
  }

  @Test
  void aSubclassWithMoreStateIsNotCutDown() {
    assertThatIOException()
        .isThrownBy(() -> Peer.of(new TypeToken<ArrayList<Long>>() {}).write(new Page()))
        .withMessageContaining("Page has fields that the ArrayList declared for the value would");
  }

  @Test
  @SuppressWarnings("serial")
  void aContainerThatWouldBehaveOtherwiseIsRefused() throws IOException {
    Peer maps = Peer.of(new TypeToken<LinkedHashMap<String, String>>() {});
    assertThat(maps.echo(new LinkedHashMap<>(Map.of("a", "b")))).isEqualTo(Map.of("a", "b"));
    assertThatIOException()
        .isThrownBy(() -> maps.write(new LinkedHashMap<>(4, 1, /* accessOrder= */ true)))
        .withMessageStartingWith("The access order of");
    Map<String, String> bounded =
        new LinkedHashMap<>() {
          @Override
          protected boolean removeEldestEntry(Map.Entry<String, String> eldest) {
            return size() > 2;
          }
        };
    assertThatIOException().isThrownBy(() -> maps.write(bounded)).withMessageContaining("lose");
    Peer queues = Peer.of(new TypeToken<Queue<Integer>>() {});
    assertThatIOException()
        .isThrownBy(() -> queues.write(MinMaxPriorityQueue.create(List.of(1, 2, 3, 4, 5))))
        .withMessageContaining("may be polled in another order");
  }
}
