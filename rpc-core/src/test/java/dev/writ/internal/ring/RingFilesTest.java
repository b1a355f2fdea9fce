package dev.writ.internal.ring;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class RingFilesTest {
  private RingFile made;
  private Offer offer;
  private Path descriptor;

  private interface Access {
    void to(RingMemory memory) throws IOException;
  }

  @BeforeEach
  void make() throws IOException {
    made = RingFiles.create();
    offer = made.offer;
    descriptor = Path.of("/proc/self/fd/" + offer.descriptor());
  }

  @AfterEach
  void close() {
    made.close();
  }

  private static void assertRefused(Offer offer) {
    assertThatIOException().isThrownBy(() -> RingFiles.open(offer));
  }

  @Test
  void bothEndsSeeOneFileThatHasNoNameAndIsTheOwnersAlone() throws IOException {
    try (RingFile opened = RingFiles.open(offer)) {
      made.memory.set(Layout.RECORDS, 42);
      assertThat(opened.memory.get(Layout.RECORDS)).isEqualTo(42);
    }
    assertThat(Files.getAttribute(descriptor, "unix:nlink")).isEqualTo(0);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(descriptor)))
        .isEqualTo("rw-------");
  }

  @Test
  void closingUnmapsItAndLaterAccessFailsInsteadOfCrashing() throws IOException {
    String name = Files.readSymbolicLink(descriptor).toString();
    assertThat(Path.of("/proc/self/maps")).content().contains(name);
    made.close();
    assertThat(Path.of("/proc/self/maps")).content().doesNotContain(name);
    assertThatIOException()
        .isThrownBy(() -> made.memory.get(0))
        .isInstanceOf(ClosedChannelException.class);
  }

  @Test
  void aPeerThatDoesNotKnowTheKeyCannotClaimAnothersFile() {
    assertRefused(new Offer(offer.process(), offer.descriptor(), offer.key() + 1));
  }

  @Test
  void aProcessOrDescriptorThatIsNotThereIsRefused() {
    assertRefused(new Offer(-1, offer.descriptor(), offer.key()));
    assertRefused(new Offer(offer.process(), Integer.MAX_VALUE, offer.key()));
  }

  @Test
  void anotherFileIsRefusedThoughItHasTheSameBytes(@TempDir Path folder) throws IOException {
    Path other = Files.write(folder.resolve("precious"), Files.readAllBytes(descriptor));
    Files.setPosixFilePermissions(other, Files.getPosixFilePermissions(descriptor));
    try (FileChannel unused = FileChannel.open(other)) {
      int number = RingFiles.descriptorOf(other.getFileName().toString());
      assertRefused(new Offer(offer.process(), number, offer.key()));
    }
  }

  @Test
  void aFileThatOthersMayOpenIsRefused() throws IOException {
    Files.setPosixFilePermissions(descriptor, PosixFilePermissions.fromString("rw----r--"));
    assertRefused(offer);
  }

  @Test
  void anotherUsersFileIsRefusedEvenByRoot() throws IOException {
    assumeTrue(Files.getAttribute(descriptor, "unix:uid").equals(0), "only root gives files away");
    Files.setAttribute(descriptor, "unix:uid", 65534);
    assertRefused(offer);
  }

  /** Often enough before the truncation, the access runs as compiled code. */
  @ParameterizedTest
  @ValueSource(ints = {1, 30_000})
  void aTruncationFailsTheAccessThatMeetsItAndNoLaterCode(int earlier) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocateDirect(4096);
    List<Access> accesses =
        List.of(
            memory -> memory.get(Layout.RECORDS),
            memory -> memory.set(Layout.RECORDS, 1),
            memory -> memory.copyIn(Layout.RECORDS, bytes),
            memory -> memory.copyOut(Layout.RECORDS, bytes));
    for (Access access : accesses) {
      try (RingFile ring = RingFiles.create();
          FileChannel peer =
              FileChannel.open(descriptor.resolveSibling("" + ring.offer.descriptor()), WRITE)) {
        for (int i = 0; i < earlier; i++) {
          access.to(ring.memory);
        }
        peer.truncate(0);
        assertThatIOException()
            .isThrownBy(() -> access.to(ring.memory))
            .withMessageContaining("truncated")
            .withCauseInstanceOf(InternalError.class);
      }
    }
  }
}
