package dev.writ.internal.wire.hadoop;

import dev.writ.internal.hadoop.StatedUser;
import dev.writ.internal.protocol.ProtocolModel;
import dev.writ.internal.protocol.Services;
import dev.writ.internal.wire.ClientWire;
import dev.writ.internal.wire.ServerWire;

/** The way into Hadoop's wire for clients and servers. */
public final class HadoopWire {
  public static final String PREFIX = "hadoop://";

  private HadoopWire() {}

  public static ClientWire forClient(ProtocolModel protocol, StatedUser user, int messageLimit) {
    return new HadoopClientWire(protocol, user, messageLimit);
  }

  public static ServerWire forServer(Services services) {
    ServiceDirectory directory = new ServiceDirectory(services);
    return new ServerWire(
        HadoopDialect.SERVER, (link, events) -> new HadoopServerSession(link, directory, events));
  }
}
