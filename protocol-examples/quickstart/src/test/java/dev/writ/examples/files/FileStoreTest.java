package dev.writ.examples.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.rpc.Streams;
import dev.writ.testkit.LocalServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileStoreTest {
  @TempDir Path folder;

  private LocalServer serve() {
    return LocalServer.serving(FileStore.class, new FolderStore(folder)).start();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3_000_000})
  void aFileComesBackAsItWasSent(int size) throws IOException {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    Path original = Files.write(folder.resolve("original"), bytes);
    Path copy = folder.resolve("copy");

    CopyFile.main(new String[] {original.toString(), copy.toString()});

    assertThat(Files.readAllBytes(copy)).isEqualTo(bytes);
  }

  @Test
  void anUploadThatFailsLeavesTheOldFile() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes"), "old");
    Flow.Publisher<byte[]> broken =
        Streams.produce(
            emitter -> {
              emitter.emit(new byte[100]);
              throw new IOException("The disk has failed");
            });

    try (LocalServer server = serve()) {
      assertThatThrownBy(() -> server.proxy(FileStore.class).upload("notes", broken))
          .hasRootCauseMessage("The disk has failed");
    }
    assertThat(notes).hasContent("old");
  }

  @Test
  void aDownloadThatFailsLeavesNoFile() {
    try (LocalServer server = serve()) {
      FileStore store = server.proxy(FileStore.class);
      assertThatThrownBy(() -> Chunks.write(store.download("absent"), folder.resolve("copy")))
          .isInstanceOf(NoSuchFileException.class);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aNameCannotLeaveTheFolder() {
    try (LocalServer server = serve()) {
      FileStore store = server.proxy(FileStore.class);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Chunks.write(store.download("../absent"), folder.resolve("copy")))
          .withMessage("Not a plain file name: ../absent");
    }
  }
}
