package dev.writ.internal.wire.writ;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.writ.internal.base.Printable;
import dev.writ.internal.message.Failure;
import dev.writ.rpc.Outcome;
import dev.writ.rpc.Status;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The native wire's frame header, and the fields that several frames have.
 *
 * <pre>
 * | i32 length of what follows | u8 type | u8 flags | i64 id | fields | message |
 * </pre>
 */
final class Frames {
  /** It ends a line, so that servers of text protocols answer and can be recognised. */
  static final String PREAMBLE = "WRIT/1\r\n";

  static final int HEADER = 10;
  static final int LONGEST = (256 + 16) << 10;

  static final int HELLO = 1;
  static final int GOODBYE = 2;
  static final int PING = 3;
  static final int PONG = 4;
  static final int DRAIN = 5;
  static final int METHOD = 6;
  static final int RESULT_TYPE = 7;
  static final int CLASS = 8;
  static final int SASL = 9;
  static final int CALL = 16;
  static final int RESULT = 17;
  static final int ITEM = 18;
  static final int PART = 19;
  static final int FAILURE = 20;
  static final int CANCEL = 21;
  static final int END = 22;
  static final int CREDIT = 23;

  /** Types from here on may be skipped by a reader that does not know them. */
  static final int FIRST_OPTIONAL = 128;

  static final int NEED = 128;
  static final int ADMIT = 129;
  static final int RETURN = 130;
  static final int SHARE = 131;

  static final int IN_PARTS = 1;
  static final int HAS_METADATA = 2;
  static final int RESENT = 4;

  /** The one flag of a HELLO. */
  static final int ACT_AS = 1;

  static final int MOST_METHODS = 4096;

  private static final int LONGEST_MESSAGE_TEXT = 32 << 10;
  private static final int MOST_CLASS_NAMES = 32;

  /** The position in each list is the code on the wire. */
  private static final List<Status> STATUSES =
      List.of(
          Status.APPLICATION_ERROR,
          Status.DEADLINE_EXCEEDED,
          Status.CANCELLED,
          Status.UNAVAILABLE,
          Status.OVERLOADED,
          Status.TOO_LARGE,
          Status.UNIMPLEMENTED,
          Status.BAD_MESSAGE,
          Status.UNAUTHENTICATED,
          Status.PERMISSION_DENIED);

  private static final List<Outcome> OUTCOMES =
      List.of(Outcome.UNKNOWN, Outcome.NOT_EXECUTED, Outcome.EXECUTED);

  private Frames() {}

  static void writePreamble(ByteBuf out) {
    out.writeCharSequence(PREAMBLE, US_ASCII);
  }

  /** Writes a whole frame that has no flags and no message. */
  static void write(ByteBuf out, int type, long id, Consumer<ByteBuf> fields) {
    int start = begin(out, type, 0, id);
    fields.accept(out);
    end(out, start, 0);
  }

  /** Writes a header, and returns where it starts for {@link #end}. */
  static int begin(ByteBuf out, int type, int flags, long id) {
    int start = out.writerIndex();
    out.writeInt(0).writeShort(type << 8 | flags).writeLong(id);
    return start;
  }

  /** Fills in the length, counting the bytes of a message that is still to be appended. */
  static void end(ByteBuf out, int start, int messageBytes) {
    out.setInt(start, out.writerIndex() - start - Integer.BYTES + messageBytes);
  }

  static void writeBytes(ByteBuf out, byte[] bytes) {
    out.writeInt(bytes.length).writeBytes(bytes);
  }

  static byte[] readBytes(ByteBuf in) {
    return ByteBufUtil.getBytes(in.readSlice(readLength(in)));
  }

  static void writeText(ByteBuf out, String text) {
    writeBytes(out, text.getBytes(UTF_8));
  }

  static String readText(ByteBuf in) {
    return in.readString(readLength(in), UTF_8);
  }

  private static int readLength(ByteBuf in) {
    return Objects.checkIndex(in.readInt(), in.readableBytes() + 1);
  }

  static void writeEntries(ByteBuf out, Map<String, String> entries) {
    out.writeShort(entries.size());
    entries.forEach(
        (key, value) -> {
          writeText(out, key);
          writeText(out, value);
        });
  }

  static Map<String, String> readEntries(ByteBuf in) {
    Map<String, String> entries = new LinkedHashMap<>();
    for (int left = in.readUnsignedShort(); left > 0; left--) {
      entries.put(readText(in), readText(in));
    }
    return Collections.unmodifiableMap(entries);
  }

  static void writeFailure(ByteBuf out, Failure failure) {
    String message = failure.message();
    out.writeByte(STATUSES.indexOf(failure.status()));
    out.writeByte(OUTCOMES.indexOf(failure.outcome()));
    out.writeBoolean(message != null);
    if (message != null) {
      writeText(out, Printable.clip(message, LONGEST_MESSAGE_TEXT));
    }
    List<String> names = failure.classNames().stream().limit(MOST_CLASS_NAMES).toList();
    out.writeByte(names.size());
    names.forEach(name -> writeText(out, name));
    if (failure.fields() != null) {
      writeBytes(out, failure.fields());
    }
  }

  static Failure readFailure(ByteBuf in) throws ProtocolException {
    Status status = decode(STATUSES, in.readUnsignedByte(), "status");
    Outcome outcome = decode(OUTCOMES, in.readUnsignedByte(), "outcome");
    String message = in.readBoolean() ? readText(in) : null;
    List<String> names = new ArrayList<>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      names.add(readText(in));
    }
    return new Failure(
        status, outcome, message, names, null, in.isReadable() ? readBytes(in) : null);
  }

  private static <T> T decode(List<T> codes, int code, String what) throws ProtocolException {
    if (code >= codes.size()) {
      throw new ProtocolException("there is no " + what + " " + code);
    }
    return codes.get(code);
  }
}
