package dev.writ.cli.demo;

import dev.writ.io.Text;
import dev.writ.rpc.Idempotent;

/** The demo's protocol. */
public interface Greeter {
  /** Idempotent, so a call that a dying server may have run is sent again to another. */
  @Idempotent
  Text greet(Text name);
}
