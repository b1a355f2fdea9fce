package dev.writ.internal.ring;

import java.io.IOException;
import java.nio.channels.FileChannel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open and mapped file of two rings. Owned by one thread at a time. */
final class RingFile implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(RingFile.class);

  final Offer offer;
  final RingMemory memory;

  private final FileChannel file;
  private final Mapping mapping;

  RingFile(FileChannel file, Offer offer) throws IOException {
    this.file = file;
    this.offer = offer;
    mapping = Mapping.of(file, Layout.FILE_BYTES);
    memory = new RingMemory(mapping.bytes(), offer.key());
  }

  @Override
  public void close() {
    try {
      memory.surfaceFault();
    } catch (IOException lastFault) {
      // It must not reach other code, and can harm nothing now.
    }
    memory.forget();
    try (file) {
      mapping.unmapper().close();
    } catch (Exception e) {
      log.warn("Cannot free shared memory", e);
    }
  }
}
