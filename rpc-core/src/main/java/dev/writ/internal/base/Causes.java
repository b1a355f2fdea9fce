package dev.writ.internal.base;

import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Finds what was really thrown. */
public final class Causes {
  private Causes() {}

  /** A future's failure, without the wrapper that a dependent stage adds. */
  public static @Nullable Throwable unwrap(@Nullable Throwable thrown) {
    return thrown instanceof CompletionException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
  }
}
