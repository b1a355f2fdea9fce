package dev.writ.fuzz;

import dev.writ.io.IntWritable;
import dev.writ.io.MapWritable;
import dev.writ.io.Text;
import dev.writ.io.Writable;
import dev.writ.rpc.Protocol;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** A protocol with every kind of value. Each method returns its argument. */
@Protocol(name = "p")
interface Probe {
  enum Colour {
    RED,
    GREEN
  }

  sealed interface Tree {}

  record Leaf(int number, Colour colour, Optional<String> note) implements Tree {}

  record Branch(List<Tree> children) implements Tree {}

  record Misc(Instant at, Duration length, UUID id, ByteBuffer bytes, Double boxed, Text text) {}

  /** An argument for each method, by name. */
  Map<String, Object> SAMPLES =
      new TreeMap<>(
          Map.of(
              "text",
              "h\u00e9llo",
              "longs",
              new long[] {1, -1},
              "grid",
              new String[][] {{"a", null}, {}},
              "colour",
              Colour.GREEN,
              "any",
              sampleMap(),
              "tree",
              new Branch(List.of(new Leaf(1, Colour.RED, Optional.of("x")))),
              "index",
              Map.of("k", Set.of(1L)),
              "misc",
              new Misc(
                  Instant.EPOCH,
                  Duration.ZERO,
                  new UUID(1, 2),
                  ByteBuffer.allocate(2),
                  0.5,
                  new Text("t"))));

  static MapWritable sampleMap() {
    MapWritable map = new MapWritable();
    map.put(new Text("k"), new IntWritable(1));
    map.put(new IntWritable(2), new MapWritable());
    return map;
  }

  String text(String value) throws IOException;

  long[] longs(long[] value);

  String[][] grid(String[][] value);

  Colour colour(Colour value);

  Writable any(Writable value);

  Tree tree(Tree value);

  Map<String, Set<Long>> index(Map<String, Set<Long>> value);

  Misc misc(Misc value);
}
