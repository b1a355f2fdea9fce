package dev.writ.internal.ring;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * Makes and opens the files that connections share, on Linux. A file loses its name as soon as it
 * is made, so it ends with the last process that has it, however that ends. The server reaches it
 * through the client's descriptor in {@code /proc}. These methods block.
 */
final class RingFiles {
  private static final Path FOLDER = Path.of("/dev/shm");
  private static final Path SELF = Path.of("/proc/self");
  private static final String PREFIX = "writ-ring-";
  private static final String DELETED = " (deleted)";
  private static final String NAME = PREFIX + "[-0-9a-f]{36}";
  private static final Pattern NAMELESS_RING =
      Pattern.compile(".*/" + NAME + Pattern.quote(DELETED));
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rw-------");

  /** A container may have only 64 MiB there, which other programs need too. */
  private static final long LEFT_FREE = 32 << 20;

  private static final AtomicBoolean swept = new AtomicBoolean();

  private RingFiles() {}

  static boolean areSupported() {
    return Files.isDirectory(SELF.resolve("fd"));
  }

  static RingFile create() throws IOException {
    if (!swept.getAndSet(true)) {
      removeLeftovers();
    }
    File folder = FOLDER.toFile();
    if (folder.getUsableSpace() - Layout.FILE_BYTES
        < Math.min(LEFT_FREE, folder.getTotalSpace() / 2)) {
      throw new IOException(FOLDER + " has too little room");
    }
    String name = PREFIX + UUID.randomUUID();
    // On Unix, DELETE_ON_CLOSE removes the name at once.
    FileChannel file =
        FileChannel.open(
            FOLDER.resolve(name),
            Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
            PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    try {
      long key = new SecureRandom().nextLong();
      fill(file, key);
      int process = Integer.parseInt(Files.readSymbolicLink(SELF).toString());
      return new RingFile(file, new Offer(process, descriptorOf(name + DELETED), key));
    } catch (Throwable e) {
      file.close();
      throw e;
    }
  }

  /** A process that is killed between making a file and removing its name leaves an empty one. */
  private static void removeLeftovers() throws IOException {
    try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(FOLDER, PREFIX + "*")) {
      for (Path leftover : leftovers) {
        File file = leftover.toFile();
        if (file.getName().matches(NAME) && file.length() == 0) {
          boolean unused = file.delete(); // Another user's are that user's to remove.
        }
      }
    }
  }

  /** Writes every page, so that a full file system fails now and not when a page is touched. */
  private static void fill(FileChannel file, long key) throws IOException {
    byte[] zeros = new byte[64 << 10];
    var out = Channels.newOutputStream(file);
    for (int left = Layout.SEAL; left > 0; left -= zeros.length) {
      out.write(zeros, 0, Math.min(left, zeros.length));
    }
    out.write(RingMemory.sealOf(key).array());
  }

  /** Java does not tell the descriptor of a file that it has opened. */
  static int descriptorOf(String name) throws IOException {
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(SELF.resolve("fd"))) {
      for (Path descriptor : descriptors) {
        if (targetOf(descriptor).endsWith(name)) {
          return Integer.parseInt(descriptor.getFileName().toString());
        }
      }
    }
    throw new IOException("/proc does not list the file");
  }

  /** Empty if the descriptor is closed, or not ours to see. */
  private static String targetOf(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException e) {
      return "";
    }
  }

  /**
   * Anyone who can connect can name any descriptor of any process. So nothing is opened but a ring
   * file of our own user's, and that is mapped only if the peer knows the key in it.
   */
  static RingFile open(Offer offer) throws IOException {
    Path process = SELF.resolveSibling(Integer.toString(offer.process()));
    Path descriptor = process.resolve("fd/" + offer.descriptor());
    String target = targetOf(descriptor);
    if (!NAMELESS_RING.matcher(target).matches() || !isOurs(process) || !isPrivate(descriptor)) {
      throw new IOException("the client is another user's, in another container, or has no file");
    }
    FileChannel file = FileChannel.open(descriptor, READ, WRITE);
    try {
      ByteBuffer seal = ByteBuffer.allocate(Layout.FILE_BYTES - Layout.SEAL);
      // The descriptor may have been closed, and its number used again, since it was checked.
      if (!targetOf(descriptor).equals(target)
          || file.read(seal, Layout.SEAL) != seal.capacity()
          || !seal.flip().equals(RingMemory.sealOf(offer.key()))) {
        throw new IOException("the file is not the one that the client made");
      }
      return new RingFile(file, offer);
    } catch (Throwable e) {
      file.close();
      throw e;
    }
  }

  private static boolean isOurs(Path path) throws IOException {
    return Files.getOwner(path).equals(Files.getOwner(SELF));
  }

  private static boolean isPrivate(Path file) throws IOException {
    PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
    return attributes.isRegularFile()
        && attributes.size() == Layout.FILE_BYTES
        && attributes.permissions().equals(OWNER_ONLY)
        && isOurs(file)
        // On another file system, a page fault could wait for good.
        && Files.getAttribute(file, "unix:dev").equals(Files.getAttribute(FOLDER, "unix:dev"));
  }
}
