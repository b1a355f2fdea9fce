package dev.writ.tests;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.stream.Stream;

public enum Wire {
  NATIVE(""),
  HADOOP("hadoop://");

  private final String scheme;

  Wire(String scheme) {
    this.scheme = scheme;
  }

  public String target(String... addresses) {
    assumeFalse(
        this == HADOOP && Stream.of(addresses).anyMatch(address -> address.startsWith("unix://")),
        "no target names Hadoop's wire on a Unix socket");
    return scheme + String.join(",", addresses);
  }

  public String target(int port) {
    return target("127.0.0.1:" + port);
  }
}
