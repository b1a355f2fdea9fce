package dev.writ.tests.faults;

import dev.writ.client.RpcClient;
import dev.writ.tests.Rings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Another JVM on this host, which is called and also calls. */
interface Neighbour {
  CompletableFuture<byte[]> echo(byte[] bytes);

  /** Connects to a {@link Desk}, and returns once that connection shares memory. */
  void shareWith(String target);

  /** Makes this many calls of that desk at once, and tells how many bytes came back. */
  CompletableFuture<Long> swap(String question, int calls, int sentBytes, int replyBytes);

  final class Here implements Neighbour {
    private final RpcClient client = RpcClient.builder().build();
    private volatile Desk desk;

    @Override
    public CompletableFuture<byte[]> echo(byte[] bytes) {
      return CompletableFuture.completedFuture(bytes);
    }

    @Override
    public void shareWith(String target) {
      desk = client.proxy(Desk.class, target);
      Rings.callUntilShared(client, 1, () -> desk.swap("", new byte[1 << 20], 0).join());
    }

    @Override
    public CompletableFuture<Long> swap(String question, int calls, int sentBytes, int replyBytes) {
      byte[] sent = new byte[sentBytes];
      List<CompletableFuture<Integer>> sizes =
          Stream.generate(() -> desk.swap(question, sent, replyBytes).thenApply(got -> got.length))
              .limit(calls)
              .toList();
      return CompletableFuture.supplyAsync(
          () -> sizes.stream().mapToLong(CompletableFuture::join).sum());
    }
  }
}
