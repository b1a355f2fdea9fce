package dev.writ.examples.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.writ.rpc.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.concurrent.Flow;
import java.util.stream.Stream;

/** Turns a file into a stream and back. The client and the server do that in the same way. */
final class Chunks {
  private static final int CHUNK_BYTES = 64 * 1024;

  private Chunks() {}

  static Flow.Publisher<byte[]> read(Path file) {
    return Streams.produce(
        emitter -> {
          try (InputStream in = Files.newInputStream(file)) {
            byte[] chunk = in.readNBytes(CHUNK_BYTES);
            while (chunk.length > 0) {
              emitter.emit(chunk); // Waits while the receiver is behind.
              chunk = in.readNBytes(CHUNK_BYTES);
            }
          }
        });
  }

  /**
   * Returns the file's size. The file gets its name only once the whole stream has come, and only
   * its owner may read it.
   */
  static long write(Flow.Publisher<byte[]> chunks, Path file) throws IOException {
    Path partial = Files.createTempFile(file.toAbsolutePath().getParent(), ".", ".partial");
    try {
      try (Stream<byte[]> stream = Streams.consume(chunks);
          OutputStream out = Files.newOutputStream(partial)) {
        for (Iterator<byte[]> each = stream.iterator(); each.hasNext(); ) {
          out.write(each.next());
        }
      }
      long size = Files.size(partial);
      Files.move(partial, file, ATOMIC_MOVE);
      return size;
    } catch (UncheckedIOException e) {
      throw e.getCause(); // A Stream cannot throw the sender's IOException as it is.
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
