package dev.writ.internal.schema;

import dev.writ.internal.protocol.MethodCoders;
import dev.writ.internal.protocol.ProtocolId;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.protocol.RemoteMethod;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;

/**
 * A protocol as peers know it, with no Java class behind it. Its {@link #toString} is the text that
 * servers give out and that users save.
 *
 * @param interfaceName a hint at where to find the real thing; it identifies nothing
 */
public record Schema(ProtocolId id, String interfaceName, List<Operation> operations) {
  /**
   * Methods come in an order that does not depend on the JVM, so that saved texts can be diffed.
   */
  public static Schema of(ProtocolModel protocol) {
    MethodCoders.checkSendable(protocol);
    List<Operation> operations =
        protocol.methods().stream()
            .sorted(
                Comparator.comparing((RemoteMethod remote) -> remote.method().getName())
                    .thenComparing(RemoteMethod::arity)
                    .thenComparing(remote -> remote.signature().parameters().toString()))
            .map(Operation::of)
            .toList();
    return new Schema(protocol.id(), protocol.type().getName(), operations);
  }

  /** Reads untrusted text, in time and memory proportional to its length. */
  public static Schema parse(String text) throws IOException {
    return new SchemaParser(new Tokens(text)).parse();
  }

  @Override
  public String toString() {
    return new SchemaWriter().write(this);
  }
}
