package com.acme.app;

import dev.writ.security.ClientSecurity;
import dev.writ.security.ServerSecurity;
import java.io.IOException;
import java.nio.file.Path;

/** Sets up security before it makes a client or a server. Its arguments are a side and a file. */
public final class Secured {
  public static void main(String[] args) throws IOException {
    if (args[0].equals("client")) {
      ClientSecurity.builder().tokenFile(Path.of(args[1]));
    } else {
      ServerSecurity.builder().tokenFile(Path.of(args[1]));
    }
  }
}
