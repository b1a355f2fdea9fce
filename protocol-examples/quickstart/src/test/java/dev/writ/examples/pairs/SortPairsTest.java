package dev.writ.examples.pairs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.RpcClient;
import dev.writ.io.Codec;
import dev.writ.io.DataOutputBuffer;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SortPairsTest {
  /** In order of code points, which for the last two is not the order of String. */
  private static final List<String> WORDS =
      List.of("", "a", "a".repeat(200), "ab", "b", "é", "\uffff", "\uD83D\uDE00");

  private static final List<Pair> SORTED =
      WORDS.stream()
          .flatMap(first -> WORDS.stream().map(second -> new Pair(first, second)))
          .toList();

  private static TextPair byHand(Pair pair) {
    return new TextPair(pair.first(), pair.second());
  }

  private static List<TextPair> byHand(List<Pair> pairs) {
    return pairs.stream().map(SortPairsTest::byHand).toList();
  }

  @Test
  void bothKindsOfPairHaveTheSameBytes() throws IOException {
    for (Pair pair : SORTED) {
      DataOutputBuffer derived = new DataOutputBuffer();
      DataOutputBuffer written = new DataOutputBuffer();
      Codec.of(Pair.class).write(pair, derived);
      byHand(pair).write(written);
      assertThat(derived.toByteArray()).isEqualTo(written.toByteArray());
    }
  }

  @Test
  void bothComeBackFromACallInTheSameOrder() throws IOException {
    List<Pair> shuffled = new ArrayList<>(SORTED);
    Collections.shuffle(shuffled, new Random(1));
    try (RpcServer server = SortPairs.serve();
        RpcClient client = RpcClient.builder().build()) {
      Sorter sorter = client.proxy(Sorter.class, server.target());
      assertThat(sorter.sortDerived(shuffled)).isEqualTo(SORTED);
      assertThat(sorter.sortByHand(byHand(shuffled))).isEqualTo(byHand(SORTED)).isSorted();
    }
  }
}
