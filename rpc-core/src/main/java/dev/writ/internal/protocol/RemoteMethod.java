package dev.writ.internal.protocol;

import dev.writ.internal.codec.value.ProtocolTypes;
import dev.writ.internal.protocol.Signature.Style;
import dev.writ.rpc.AtMostOnce;
import dev.writ.rpc.Idempotent;
import dev.writ.rpc.Local;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One method of a protocol, read once. Each wire binds its own coders to it. Immutable. */
public final class RemoteMethod {
  /** When a call of unknown outcome may be sent again. */
  public enum Resend {
    NEVER,
    ANYWHERE,
    TO_SAME_PROCESS
  }

  public static final int NO_STREAM = -1;

  final ProtocolTypes types;

  private final ProtocolId protocol;
  private final Signature signature;
  private final List<Signature> overloads;
  private final String label;
  private final Style style;
  private final Resend resend;
  private final int streamParameter;
  private final boolean takesInputStream;
  private final boolean returnsInputStream;
  private final boolean isVoid;
  private final DeclaredExceptions exceptions;

  RemoteMethod(
      Class<?> owner,
      ProtocolId protocol,
      Signature signature,
      List<Signature> overloads,
      ProtocolTypes types) {
    this.types = types;
    this.protocol = protocol;
    this.signature = signature;
    this.overloads = overloads;
    this.label = owner.getSimpleName() + "." + signature.method().getName();
    if (signature.method().isAnnotationPresent(Local.class)) {
      throw mistake("", "@Local needs a body to run. Make it a default method.");
    }
    this.style = signature.style();
    this.streamParameter = findStreamParameter();
    this.takesInputStream = signature.parameters().stream().anyMatch(signature::isInputStream);
    this.returnsInputStream = signature.returnsInputStream();
    this.resend = findResend();

    this.isVoid = signature.result() == void.class;
    this.exceptions = new DeclaredExceptions(signature.thrown(), types);
  }

  private int findStreamParameter() {
    int found = NO_STREAM;
    for (int i = 0; i < signature.parameters().size(); i++) {
      if (signature.isStream(signature.parameters().get(i))) {
        if (found != NO_STREAM) {
          throw mistake(
              parameter(i),
              signature.isInputStream(signature.parameters().get(i))
                  ? "a method can take only one stream. Send each InputStream in a call of its own."
                  : "a method can take only one stream. Merge them into a stream of a sealed interface.");
        }
        found = i;
      }
    }
    return found;
  }

  private Resend findResend() {
    boolean idempotent = isMarked(Idempotent.class, "org.apache.hadoop.io.retry.Idempotent");
    if (!isMarked(AtMostOnce.class, "org.apache.hadoop.io.retry.AtMostOnce")) {
      return idempotent ? Resend.ANYWHERE : Resend.NEVER;
    }
    if (idempotent) {
      throw mistake("", "@Idempotent and @AtMostOnce exclude each other. Keep one.");
    }
    if (hasStream()) {
      throw mistake(
          "", "@AtMostOnce cannot remember a stream. Remove it; unmarked calls never run twice.");
    }
    return Resend.TO_SAME_PROCESS;
  }

  private boolean isMarked(Class<? extends Annotation> ours, String hadoops) {
    return method().isAnnotationPresent(ours) || ProtocolId.annotation(method(), hadoops) != null;
  }

  static String parameter(int index) {
    return ", parameter " + (index + 1);
  }

  private IllegalArgumentException mistake(String place, String problem) {
    return new IllegalArgumentException(label + place + ": " + problem);
  }

  public ProtocolId protocol() {
    return protocol;
  }

  public Signature signature() {
    return signature;
  }

  /** The protocol's other methods of the same name and arity. */
  public List<Signature> overloads() {
    return overloads;
  }

  public Method method() {
    return signature.method();
  }

  public int arity() {
    return signature.parameters().size();
  }

  public Style style() {
    return style;
  }

  public Resend resend() {
    return resend;
  }

  /** The position of the parameter that is a stream, or {@link #NO_STREAM}. */
  public int streamParameter() {
    return streamParameter;
  }

  public boolean takesStream() {
    return streamParameter != NO_STREAM;
  }

  /** Whether the stream parameter is an {@code InputStream}, and not a publisher. */
  public boolean takesInputStream() {
    return takesInputStream;
  }

  /** Whether the streamed result is an {@code InputStream} or its future, and not a publisher. */
  public boolean returnsInputStream() {
    return returnsInputStream;
  }

  public boolean hasStream() {
    return takesStream() || style == Style.STREAM;
  }

  public boolean isVoid() {
    return isVoid;
  }

  public DeclaredExceptions exceptions() {
    return exceptions;
  }

  /** The arguments that travel with the call: all but the stream. */
  public @Nullable Object[] withoutStream(@Nullable Object[] all) {
    if (!takesStream()) {
      return all;
    }
    List<@Nullable Object> values = new ArrayList<>(Arrays.asList(all));
    values.remove(streamParameter);
    return values.toArray();
  }

  /** The reverse of {@link #withoutStream}. */
  public @Nullable Object[] withStream(@Nullable Object[] values, Object stream) {
    List<@Nullable Object> all = new ArrayList<>(Arrays.asList(values));
    all.add(streamParameter, stream);
    return all.toArray();
  }

  /** Such as {@code Greeter.greet}. */
  @Override
  public String toString() {
    return label;
  }
}
