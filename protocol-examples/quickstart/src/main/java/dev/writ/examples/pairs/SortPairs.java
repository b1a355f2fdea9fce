package dev.writ.examples.pairs;

import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import java.io.IOException;
import java.util.List;

/** Sends both kinds of pair to a server, which sorts them as bytes. */
public final class SortPairs {
  private SortPairs() {}

  public static void main(String[] args) throws IOException {
    List<Pair> pairs =
        List.of(new Pair("pear", "ripe"), new Pair("apple", "red"), new Pair("apple", "green"));
    List<TextPair> textPairs =
        pairs.stream().map(pair -> new TextPair(pair.first(), pair.second())).toList();

    try (RpcServer server = serve();
        RpcClient client = RpcClient.builder().build()) {
      Sorter sorter = client.proxy(Sorter.class, server.target());
      System.out.println(sorter.sortByHand(textPairs));
      System.out.println(sorter.sortDerived(pairs));
    }
  }

  static RpcServer serve() throws IOException {
    return RpcServer.builder().bind("127.0.0.1", 0).serve(Sorter.class, new ByteSorter()).start();
  }
}
