package dev.writ.cli.names;

import com.google.common.collect.ImmutableMap;
import dev.writ.names.Entry;
import dev.writ.names.NameClient;
import dev.writ.names.NameEvent;
import dev.writ.names.NameListener;
import dev.writ.names.Names;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "watch", description = "Show what is at or below a prefix, then each change.")
final class WatchCommand extends RegistryCommand implements NameListener {
  @Parameters(
      arity = "0..1",
      paramLabel = "PREFIX",
      description = "Whole parts of a name. Default: /.")
  String prefix = Names.ROOT;

  private final CountDownLatch outputClosed = new CountDownLatch(1);
  private final AtomicBoolean outageShown = new AtomicBoolean();

  @Override
  int run(NameClient names) throws InterruptedException {
    names.list(prefix, null, 1); // a watch would wait for a mistyped server for ever
    names.watch(prefix, this);
    outputClosed.await();
    return 1;
  }

  @Override
  public void onEvent(NameEvent event) {
    if (event instanceof NameEvent.Reset reset) {
      print(reset);
    } else if (event instanceof NameEvent.Change change) {
      print(change.bound() ? "bound" : "unbound", change.revision(), change.entry());
    }
    if (out().checkError()) { // which flushes too
      outputClosed.countDown();
    }
  }

  @Override
  public void onOutage(Throwable cause) {
    if (!outageShown.getAndSet(true)) {
      err().println("Reconnecting: " + Names.printable(String.valueOf(cause.getMessage())));
    }
  }

  @Override
  public void onResume() {
    outageShown.set(false);
  }

  private void print(NameEvent.Reset reset) {
    if (json) {
      new JsonLines(out())
          .line(
              ImmutableMap.of(
                  "event",
                  "reset",
                  "revision",
                  reset.revision(),
                  "entries",
                  reset.entries().size()));
    } else {
      out().println(reset.revision() + " reset to " + reset.entries().size() + " entries");
    }
    for (Entry entry : reset.entries()) {
      print("present", reset.revision(), entry);
    }
  }

  private void print(String event, long revision, Entry entry) {
    if (json) {
      new JsonLines(out()).entry(ImmutableMap.of("event", event, "revision", revision), entry);
    } else {
      out().println(revision + " " + event + " " + entry);
    }
  }
}
