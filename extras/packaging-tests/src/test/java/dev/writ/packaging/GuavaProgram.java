package dev.writ.packaging;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import dev.writ.client.RpcClient;
import dev.writ.server.RpcServer;
import java.io.IOException;

/** An application whose protocol has the collections of its own Guava. */
final class GuavaProgram {
  interface Index {
    ImmutableMap<String, ImmutableList<Integer>> of(ImmutableSortedSet<Integer> numbers);
  }

  private GuavaProgram() {}

  public static void main(String[] args) throws IOException {
    Index handler = numbers -> ImmutableMap.of("all", numbers.asList());
    try (RpcServer server = RpcServer.builder().serve(Index.class, handler).start();
        RpcClient client = RpcClient.builder().build()) {
      Index index = client.proxy(Index.class, server.target());
      System.out.println(index.of(ImmutableSortedSet.of(2, 1)));
    }
  }
}
