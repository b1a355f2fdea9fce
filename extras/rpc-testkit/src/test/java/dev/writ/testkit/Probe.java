package dev.writ.testkit;

import dev.writ.server.RpcServer;
import io.netty.buffer.ByteBufAllocator;
import java.util.concurrent.CompletableFuture;

/** Tells a test about the JVM that it is served from. */
public interface Probe {
  long pid();

  CompletableFuture<Long> pidLater();

  long maxHeap();

  void print(String line);

  void leak();

  /** Prints "waiting", and completes only once the server has begun to drain. */
  CompletableFuture<String> outlastDrain();

  final class Here implements Probe {
    private final CompletableFuture<String> draining = new CompletableFuture<>();

    @Override
    public long pid() {
      return ProcessHandle.current().pid();
    }

    @Override
    public CompletableFuture<Long> pidLater() {
      return CompletableFuture.completedFuture(pid());
    }

    @Override
    public long maxHeap() {
      return Runtime.getRuntime().maxMemory();
    }

    @Override
    public void print(String line) {
      System.err.println(line);
    }

    @Override
    public void leak() {
      ByteBufAllocator.DEFAULT.buffer().writeByte(1);
    }

    @Override
    public CompletableFuture<String> outlastDrain() {
      print("waiting");
      return draining;
    }
  }

  final class Setup implements ServerSetup {
    private final Here here = new Here();

    @Override
    public void configure(RpcServer.Builder server) {
      server.serve(Probe.class, here);
    }

    @Override
    public void started(RpcServer server) {
      server.beforeDrain(() -> here.draining.complete(System.getProperty("farewell")));
    }
  }
}
