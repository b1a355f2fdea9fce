package dev.writ.internal.stream;

import dev.writ.internal.transport.Payload;

/** How much of a stream may be on its way, which bounds the memory at both ends. */
public final class Window {
  static final int BYTES = 256 << 10;

  /** Added to each item's size, so that empty items are bounded too. */
  private static final int ITEM_BYTES = 64;

  private Window() {}

  public static int cost(Payload item) {
    return item.size() + ITEM_BYTES;
  }
}
