package dev.writ.tests.faults;

enum Wire {
  NATIVE(""),
  HADOOP("hadoop://");

  private final String scheme;

  Wire(String scheme) {
    this.scheme = scheme;
  }

  String target(String... addresses) {
    return scheme + String.join(",", addresses);
  }
}
