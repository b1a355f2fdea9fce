package dev.writ.testkit;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.call.SharedSettings;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.schema.Schema;
import dev.writ.io.Codec;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Compares a protocol with the saved description of its last release, and fails on a change that
 * would break peers of that release on the native wire.
 *
 * <pre>{@code
 * ProtocolCheck.of(Greeter.class).against(Path.of("src/test/resources/Greeter.writ"));
 * }</pre>
 *
 * <p>With the system property {@code writ.saveProtocols=true}, it saves the description instead.
 */
public final class ProtocolCheck {
  private static final String SAVE = "writ.saveProtocols";

  private final Class<?> protocol;
  private final SharedSettings settings = new SharedSettings();

  private ProtocolCheck(Class<?> protocol) {
    this.protocol = protocol;
  }

  /** Starts describing a check of this interface. */
  public static ProtocolCheck of(Class<?> protocol) {
    return new ProtocolCheck(requireNonNull(protocol, "protocol"));
  }

  /** Registers a codec that the protocol needs and does not declare, as on a client or a server. */
  public <T> ProtocolCheck codec(Class<T> type, Codec<T> codec) {
    settings.codec(type, codec);
    return this;
  }

  /**
   * Runs the check.
   *
   * @throws AssertionError listing every breaking change, or if nothing has been saved yet
   * @throws IOException if the file cannot be read, or is no description
   */
  public void against(Path saved) throws IOException {
    Schema current = Schema.of(new ProtocolModel(protocol, settings.values()));
    if (Boolean.getBoolean(SAVE)) {
      Files.createDirectories(saved.toAbsolutePath().getParent());
      Files.writeString(saved, current.toString());
      return;
    }
    if (!Files.exists(saved)) {
      throw new AssertionError(
          "%s does not exist. Run the test once with -D%s=true, and commit the file."
              .formatted(saved, SAVE));
    }
    List<String> breaks = Breaks.between(read(saved), current);
    if (!breaks.isEmpty()) {
      throw new AssertionError(
          "%s would break peers of the release in %s:\n  %s\nIf that is intended, save it anew with -D%s=true."
              .formatted(protocol.getSimpleName(), saved, String.join("\n  ", breaks), SAVE));
    }
  }

  private static Schema read(Path saved) throws IOException {
    try {
      return Schema.parse(Files.readString(saved));
    } catch (CharacterCodingException e) {
      throw new IOException(saved + " is not in UTF-8", e);
    } catch (IOException e) {
      throw new IOException(saved + ", " + e.getMessage(), e);
    }
  }
}
