package dev.writ.fuzz;

import dev.writ.internal.ring.RingTarget;
import java.io.IOException;
import java.util.List;

/** Parsers that are fuzzed together. */
public interface Target {
  /** Feeds them one input, and tells whether a whole value came out. A throw is a finding. */
  boolean run(byte[] input);

  /** Valid inputs, made by the code that writes these formats. */
  List<byte[]> seeds() throws IOException;

  static Target named(String name) {
    return switch (name) {
      case "native-wire" -> WireTarget.ofNativeWire();
      case "hadoop-wire" -> WireTarget.ofHadoopWire();
      case "writables" -> new WritablesTarget();
      case "values" -> new ValuesTarget();
      case "rings" -> new RingTarget();
      default -> throw new IllegalArgumentException("There is no fuzz target " + name);
    };
  }
}
