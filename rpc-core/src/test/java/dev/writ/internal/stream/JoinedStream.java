package dev.writ.internal.stream;

import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.internal.message.Payload;
import dev.writ.internal.threads.Mailbox;
import dev.writ.internal.transport.Outbox;
import dev.writ.internal.transport.StreamThrottle;
import dev.writ.rpc.Status;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;

/**
 * A {@link StreamSender} joined to a {@link StreamReceiver}, with no socket. An item is a number,
 * and is sent as that many bytes.
 */
final class JoinedStream {
  static final int UNENCODABLE = -1;
  static final int UNDECODABLE = 13;

  /** Who runs what. A task for {@code toReceiver} or {@code toSender} is a frame on its way. */
  record Threads(
      Executor publisher,
      Executor sendingLoop,
      Executor toReceiver,
      Executor toSender,
      Executor subscriber,
      EventExecutor timers) {}

  final StreamThrottle throttle = new StreamThrottle();
  final StreamSender sender;
  final StreamReceiver receiver;
  int made;
  int sent;
  boolean returnsCredit = true;
  Runnable onGrant = () -> {};

  private final Map<Integer, byte[]> arrays = new HashMap<>();
  private final Threads threads;
  private final SendPermits permits;

  JoinedStream(
      Threads threads,
      StreamBudget senderBudget,
      StreamBudget receiverBudget,
      SendPermits permits) {
    this.threads = threads;
    this.permits = permits;
    sender = new StreamSender(new Sending(), threads.publisher, throttle, senderBudget);
    receiver = new StreamReceiver(new Receiving(), threads.subscriber, receiverBudget, null);
  }

  private interface Frame {
    void arrive() throws IOException;
  }

  private void deliver(Frame frame) {
    threads.toReceiver.execute(
        () -> {
          try {
            frame.arrive();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private final class Sending implements StreamSender.Port {
    @Override
    public Payload encode(Object item) throws IOException {
      made++;
      if (item.equals(UNENCODABLE)) {
        throw new IOException("cannot encode");
      }
      return Payload.of(arrays.computeIfAbsent((Integer) item, byte[]::new));
    }

    @Override
    public void post(Mailbox.Task task) {
      threads.sendingLoop.execute(task);
    }

    @Override
    public Outbox.Queued send(Payload item) {
      sent++;
      deliver(() -> receiver.offer(item));
      return null;
    }

    @Override
    public void sendNeed(int bytes, Runnable admitted) {
      threads.toReceiver.execute(
          () -> receiver.need(permits.newNeed(bytes, () -> threads.toSender.execute(admitted))));
    }

    @Override
    public void forgetNeed() {}

    @Override
    public EventExecutor loop() {
      return threads.timers;
    }

    @Override
    public boolean canReturnCredit() {
      return returnsCredit;
    }

    @Override
    public void returnCredit(int bytes) {
      deliver(() -> receiver.creditReturned(bytes));
    }

    @Override
    public boolean failsAfterItems() {
      return true;
    }

    @Override
    public void completed() {
      threads.sendingLoop.execute(() -> threads.toReceiver.execute(receiver::complete));
    }

    @Override
    public void publisherFailed(Throwable thrown) {
      threads.sendingLoop.execute(
          () -> threads.toReceiver.execute(() -> receiver.fail(() -> thrown)));
    }

    @Override
    public void encodingFailed(Throwable thrown) {
      publisherFailed(thrown);
    }
  }

  private final class Receiving implements StreamReceiver.Port {
    @Override
    public void subscribed(int credit) {
      grant(credit);
    }

    @Override
    public Object decode(Payload item, HeldMemory holder) throws IOException {
      if (item.size() == UNDECODABLE) {
        throw new IOException("cannot decode");
      }
      return item.size();
    }

    @Override
    public void grant(int credit) {
      onGrant.run();
      threads.toSender.execute(() -> sender.addCredit(credit));
    }

    @Override
    public void reject(Status status, String reason) {
      throw new AssertionError(reason);
    }

    @Override
    public void cancelled() {
      threads.toSender.execute(sender::stop);
    }

    @Override
    public Throwable decodingFailed(Throwable thrown) {
      return thrown;
    }
  }
}
