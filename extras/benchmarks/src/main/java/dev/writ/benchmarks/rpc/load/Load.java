package dev.writ.benchmarks.rpc.load;

import dev.writ.benchmarks.rpc.load.Framework.Client;
import java.util.List;
import java.util.concurrent.Callable;

/** A pattern of calls. {@link Loads} has them all. */
public interface Load {
  /** Connects, and returns the work of each client thread, which may be run many times. */
  List<Loop> prepare(Payload payload, Callable<Client> newClient) throws Exception;

  /** Makes calls, checks their replies and records them, for as long as the meter runs. */
  interface Loop {
    void run(Meter meter) throws Exception;
  }
}
