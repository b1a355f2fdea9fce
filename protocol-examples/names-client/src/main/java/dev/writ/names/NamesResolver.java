package dev.writ.names;

import dev.writ.client.Resolver;
import dev.writ.client.RpcClient;

/** Resolves {@code names://host:port[,host:port]/path}. {@code RpcClient} finds it by itself. */
public final class NamesResolver implements Resolver {
  private static final String PREFIX = "names://";

  @Override
  public String scheme() {
    return "names";
  }

  @Override
  public void check(String target) {
    Names.name(target.substring(pathAt(target)));
    for (String server : servers(target).split(",", -1)) {
      Addresses.check(server.strip());
    }
  }

  @Override
  public AutoCloseable watch(String target, RpcClient client, Listener listener) {
    String name = Names.name(target.substring(pathAt(target)));
    NameClient names = NameClient.connect(servers(target), client, NameClient.DEFAULT_PATIENCE);
    names.watch(name, new AddressBook(name, listener, names::schedule));
    return names;
  }

  private static String servers(String target) {
    return target.substring(PREFIX.length(), pathAt(target));
  }

  private static int pathAt(String target) {
    int path = target.indexOf('/', PREFIX.length());
    if (path <= PREFIX.length()) {
      throw new IllegalArgumentException(
          Names.quote(target) + " must look like names://host:port[,host:port]/path");
    }
    return path;
  }
}
