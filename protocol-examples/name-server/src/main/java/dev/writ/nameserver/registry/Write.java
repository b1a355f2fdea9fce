package dev.writ.nameserver.registry;

import dev.writ.names.protocol.WriteId;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A command, with an id unless it does no harm to apply it twice. */
public record Write(@Nullable WriteId id, Command command) {
  public static Write read(DataInput in) throws IOException {
    return new Write(in.readBoolean() ? WriteId.read(in) : null, Command.read(in));
  }

  public void write(DataOutput out) throws IOException {
    out.writeBoolean(id != null);
    if (id != null) {
      id.write(out);
    }
    command.write(out);
  }
}
