package dev.writ.benchmarks.names;

/** A registry's clients, as the benchmark's threads share them. */
interface Contender extends AutoCloseable {
  /** Reads a name, and throws unless it is there. */
  void lookup(int caller, String name) throws Exception;

  /** Changes what is stored under a name, and waits until that is durable. */
  void write(int caller, String name, int version) throws Exception;

  /** Runs a task at each change of a name, through a connection other than the writers'. */
  void watch(String name, Runnable onChange) throws Exception;
}
