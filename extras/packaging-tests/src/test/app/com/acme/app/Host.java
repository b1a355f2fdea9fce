package com.acme.app;

import com.acme.greeter.Greeter;
import dev.writ.io.Writable;
import java.util.List;
import java.util.concurrent.CompletableFuture;

final class Host implements Greeter {
  @Override
  public Greeting greet(String name) throws Unwelcome {
    if (name.isEmpty()) {
      throw new Unwelcome("no name");
    }
    return new Greeting("Hello, " + name, List.of(Mood.GLAD));
  }

  @Override
  public CompletableFuture<Writable> echo(Writable value) {
    return CompletableFuture.completedFuture(value);
  }
}
