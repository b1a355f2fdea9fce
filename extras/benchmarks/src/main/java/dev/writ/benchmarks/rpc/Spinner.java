package dev.writ.benchmarks.rpc;

import java.io.IOException;
import java.io.OutputStream;

/** A process that keeps one core busy until its input ends. */
final class Spinner {
  private static volatile boolean wanted = true;

  private Spinner() {}

  public static void main(String[] args) throws IOException {
    new Thread(Spinner::spin).start();
    System.in.transferTo(OutputStream.nullOutputStream());
    wanted = false;
  }

  private static void spin() {
    while (wanted) {
      // No Thread.onSpinWait: other people's work is not so considerate.
    }
  }
}
