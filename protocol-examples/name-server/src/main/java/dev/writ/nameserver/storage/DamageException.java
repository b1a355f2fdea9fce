package dev.writ.nameserver.storage;

import java.io.IOException;
import java.nio.file.Path;

/** Stored data cannot be trusted, and starting on it could lose acknowledged writes. */
final class DamageException extends IOException {
  private static final long serialVersionUID = 1;

  DamageException(Path file, String reason) {
    super(
        file
            + " is damaged: "
            + reason
            + ". Nothing was changed. Restore a backup or, in a cluster, start this member with an"
            + " empty directory.");
  }
}
