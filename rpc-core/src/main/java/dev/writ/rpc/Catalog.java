package dev.writ.rpc;

import java.util.List;

/** Every server answers this on the native wire, under the same rules as its other protocols. */
@Protocol(name = "writ.Catalog", version = 1)
public interface Catalog {
  /**
   * The methods and types of each served protocol, in the text that {@code writ describe} shows.
   */
  @Idempotent
  List<String> describe();
}
