package dev.writ.internal.wire.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.writ.internal.base.Time;
import dev.writ.internal.codec.memory.HeldMemory;
import dev.writ.internal.message.Failure;
import dev.writ.internal.message.MessageOutput;
import dev.writ.internal.message.Payload;
import dev.writ.internal.protocol.ServedMethod;
import dev.writ.internal.wire.Request;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A call that came over Hadoop's wire. */
final class HadoopRequest extends HeldMemory implements Request {
  private final HadoopServerSession session;
  private final RequestHeader header;
  private final Overloads overloads;
  private final long expiry;
  private final OptionalLong resentUnder;

  /** Set by the handler's thread, once the arguments have shown which overload is meant. */
  private volatile Overloads.@Nullable Candidate chosen;

  HadoopRequest(
      HadoopServerSession session,
      RequestHeader header,
      Overloads overloads,
      OptionalLong resentUnder) {
    this.session = session;
    this.header = header;
    this.overloads = overloads;
    this.resentUnder = resentUnder;
    long millis = Integer.toUnsignedLong(header.timeoutMillis());
    expiry = millis == 0 ? Time.NEVER : session.link.now() + MILLISECONDS.toNanos(millis);
  }

  @Override
  public long id() {
    return header.callId();
  }

  @Override
  public ServedMethod method() {
    return overloads.admittedAs();
  }

  @Override
  public ServedMethod handler() {
    return requireNonNull(chosen).served();
  }

  @Override
  public long expiry() {
    return expiry;
  }

  @Override
  public Map<String, String> metadata() {
    return header.metadata();
  }

  @Override
  public @Nullable String claimedUser() {
    return session.claimedUser();
  }

  @Override
  public @Nullable UUID clientId() {
    return header.clientId();
  }

  @Override
  public OptionalLong resentUnder() {
    return resentUnder;
  }

  @Override
  public @Nullable Object[] readArguments(Payload message) throws IOException {
    @Nullable Object[] arguments = new Object[method().remote().arity()];
    chosen = overloads.read(message, arguments, this);
    return arguments;
  }

  @Override
  public Payload writeResult(@Nullable Object result, MessageOutput.@Nullable Meter meter)
      throws IOException {
    return requireNonNull(chosen)
        .wire()
        .writeResult(result, session.link.limits().messageBytes(), meter);
  }

  @Override
  public Failure failureOf(Throwable thrownByHandler) {
    return HadoopError.thrownByHandler(thrownByHandler, Request.super.failureOf(thrownByHandler));
  }

  @Override
  public void sendResult(Payload result) {
    session.sendResult(header.callId(), result);
  }

  @Override
  public void sendFailure(Failure failure) {
    session.sendError(header.callId(), HadoopError.ofCall(failure));
  }
}
