package dev.writ.internal.stream;

import java.lang.ref.Cleaner;

/** Ends the streams that users have dropped. Its thread starts only when a first one needs it. */
public final class Dropped {
  public static final Cleaner CLEANER = Cleaner.create();

  private Dropped() {}
}
