package dev.writ.examples.pairs;

import java.io.IOException;
import java.util.List;

/** A protocol carries either kind of pair. */
public interface Sorter {
  List<TextPair> sortByHand(List<TextPair> pairs) throws IOException;

  List<Pair> sortDerived(List<Pair> pairs) throws IOException;
}
