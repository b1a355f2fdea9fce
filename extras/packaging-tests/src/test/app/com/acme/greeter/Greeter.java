package com.acme.greeter;

import dev.writ.io.Writable;
import dev.writ.rpc.Local;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Has one of each thing that makes Writ load a user's class or reflect on it. */
public interface Greeter {
  Greeting greet(String name) throws Unwelcome;

  CompletableFuture<Writable> echo(Writable value);

  @Local
  default Mood moodOf(String name) throws Unwelcome {
    return greet(name).moods().get(0);
  }

  enum Mood {
    GLAD
  }

  record Greeting(String text, List<Mood> moods) {}

  final class Unwelcome extends Exception {
    public Unwelcome(String message) {
      super(message);
    }
  }

  /** In no signature, so the receiver finds it by name. */
  final class Gift implements Writable {
    private int size;

    private Gift() {}

    public Gift(int size) {
      this.size = size;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(size);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      size = in.readInt();
    }

    @Override
    public String toString() {
      return "a gift of " + size;
    }
  }
}
