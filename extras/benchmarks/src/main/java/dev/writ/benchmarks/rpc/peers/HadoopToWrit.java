package dev.writ.benchmarks.rpc.peers;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import java.io.IOException;

/** Hadoop's own client, unchanged, and a Writ server of the same interface and Writable. */
public final class HadoopToWrit implements Framework {
  @Override
  public Server serve(Condition condition) throws IOException {
    return Writ.serve(Hadoop.Echo.class, Hadoop.handler(condition), Writ.Transport.TCP, condition);
  }

  @Override
  public Client connect(int port, Condition condition) {
    return new Hadoop().connect(port, condition);
  }
}
