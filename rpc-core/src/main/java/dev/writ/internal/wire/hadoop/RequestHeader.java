package dev.writ.internal.wire.hadoop;

import static dev.writ.internal.wire.hadoop.Proto.SIZED;
import static dev.writ.internal.wire.hadoop.Proto.VARINT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.writ.internal.hadoop.CallerContexts;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The header of every frame from a client.
 *
 * @param clientId null unless it has the usual 16 bytes
 * @param timeoutMillis zero if there is no deadline
 * @param metadata with Hadoop's caller context among it
 */
record RequestHeader(
    int kind,
    int callId,
    @Nullable UUID clientId,
    int retryCount,
    int timeoutMillis,
    Map<String, String> metadata) {
  static final int WRITABLE = 1;
  static final int PROTOBUF = 2;

  private static final int KIND = 1 << 3 | VARINT;
  private static final int OPERATION = 2 << 3 | VARINT;
  private static final int CALL_ID = 3 << 3 | VARINT;
  private static final int CLIENT_ID = 4 << 3 | SIZED;
  private static final int RETRY_COUNT = 5 << 3 | VARINT;
  private static final int CALLER_CONTEXT = 7 << 3 | SIZED;

  // Our own fields, which Hadoop skips.
  private static final int TIMEOUT = 2000 << 3 | VARINT;
  private static final int ENTRY = 2001 << 3 | SIZED;

  // The two fields of a caller context or an entry.
  private static final int FIRST = 1 << 3 | SIZED;
  private static final int SECOND = 2 << 3 | SIZED;

  private static final int WHOLE_CALL = 0;
  private static final int CLIENT_ID_BYTES = 16;

  /** The header of a frame that belongs to no call. */
  static RequestHeader ofControl(int id, UUID clientId) {
    return new RequestHeader(PROTOBUF, id, clientId, -1, 0, Map.of());
  }

  static RequestHeader read(ByteBuf in) throws ProtocolException {
    int kind = -1;
    int operation = -1;
    int callId = Frames.NO_CALL;
    UUID clientId = null;
    int retryCount = -1;
    int timeoutMillis = 0;
    Map<String, String> metadata = null;
    for (int end = Proto.enter(in); Proto.hasField(in, end); ) {
      int tag = Proto.readInt(in);
      switch (tag) {
        case KIND -> kind = Proto.readInt(in);
        case OPERATION -> operation = Proto.readInt(in);
        case CALL_ID -> callId = Proto.readZigzag(in);
        case CLIENT_ID -> clientId = readClientId(in);
        case RETRY_COUNT -> retryCount = Proto.readZigzag(in);
        case TIMEOUT -> timeoutMillis = Proto.readInt(in);
        case CALLER_CONTEXT, ENTRY -> {
          metadata = metadata == null ? new LinkedHashMap<>() : metadata;
          readMetadata(in, tag, metadata);
        }
        default -> Proto.skip(in, tag);
      }
    }
    if (kind < 0 || operation != WHOLE_CALL) {
      throw new ProtocolException("a request header must have an rpcKind, and an rpcOp of 0");
    }
    return new RequestHeader(
        kind,
        callId,
        clientId,
        retryCount,
        timeoutMillis,
        metadata == null ? Map.of() : Collections.unmodifiableMap(metadata));
  }

  private static @Nullable UUID readClientId(ByteBuf in) throws ProtocolException {
    int size = Proto.readSize(in);
    if (size == CLIENT_ID_BYTES) {
      return new UUID(in.readLong(), in.readLong());
    }
    in.skipBytes(size);
    return null;
  }

  private static void readMetadata(ByteBuf in, int field, Map<String, String> metadata)
      throws ProtocolException {
    String first = "";
    byte[] second = {};
    for (int end = Proto.enter(in); Proto.hasField(in, end); ) {
      int tag = Proto.readInt(in);
      switch (tag) {
        case FIRST -> first = Proto.readString(in);
        case SECOND -> second = Proto.readBytes(in);
        default -> Proto.skip(in, tag);
      }
    }
    if (field == ENTRY) {
      metadata.put(first, new String(second, UTF_8));
      return;
    }
    metadata.put(CallerContexts.CONTEXT, first);
    if (second.length > 0) {
      metadata.put(CallerContexts.SIGNATURE, Base64.getEncoder().encodeToString(second));
    }
  }

  /** Refuses metadata that {@link #write} could not send. */
  static void check(Map<String, String> metadata) throws IOException {
    try {
      signatureIn(metadata);
    } catch (IllegalArgumentException e) {
      throw new IOException("the value of " + CallerContexts.SIGNATURE + " must be in Base64", e);
    }
  }

  private static byte[] signatureIn(Map<String, String> metadata) {
    return Base64.getDecoder().decode(metadata.getOrDefault(CallerContexts.SIGNATURE, ""));
  }

  void write(ByteBuf out) {
    int start = Proto.begin(out);
    Proto.writeUnsigned(out, KIND, kind);
    Proto.writeUnsigned(out, OPERATION, WHOLE_CALL);
    Proto.writeZigzag(out, CALL_ID, callId);
    Proto.writeUnsigned(out, CLIENT_ID, clientId == null ? 0 : CLIENT_ID_BYTES);
    if (clientId != null) {
      out.writeLong(clientId.getMostSignificantBits())
          .writeLong(clientId.getLeastSignificantBits());
    }
    Proto.writeZigzag(out, RETRY_COUNT, retryCount);
    if (timeoutMillis != 0) {
      Proto.writeUnsigned(out, TIMEOUT, timeoutMillis);
    }
    if (!metadata.isEmpty()) {
      metadata.forEach((key, value) -> writeEntry(out, key, value));
    }
    Proto.end(out, start);
  }

  private void writeEntry(ByteBuf out, String key, String value) {
    if (key.equals(CallerContexts.CONTEXT)) {
      writePair(out, CALLER_CONTEXT, value, signatureIn(metadata));
    } else if (!key.equals(CallerContexts.SIGNATURE)) {
      writePair(out, ENTRY, key, value.getBytes(UTF_8));
    }
  }

  private static void writePair(ByteBuf out, int field, String first, byte[] second) {
    int start = Proto.begin(out, field);
    Proto.writeString(out, FIRST, first);
    if (second.length > 0) {
      Proto.writeBytes(out, SECOND, second);
    }
    Proto.end(out, start);
  }
}
