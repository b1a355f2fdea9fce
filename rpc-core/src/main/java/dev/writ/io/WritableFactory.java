package dev.writ.io;

/** Makes empty instances to read into, in place of a no-argument constructor. */
@FunctionalInterface
public interface WritableFactory {
  Writable newInstance();
}
