package dev.writ.internal.wire.hadoop;

import static dev.writ.internal.wire.hadoop.Proto.SIZED;
import static dev.writ.internal.wire.hadoop.Proto.VARINT;

import dev.writ.internal.wire.SaslMessage;
import dev.writ.internal.wire.SaslMessage.Offer;
import dev.writ.internal.wire.SaslMessage.Step;
import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/** The body of a SASL frame. */
final class SaslBody {
  private static final int STEP = 2 << 3 | VARINT;
  private static final int TOKEN = 3 << 3 | SIZED;
  private static final int OFFER = 4 << 3 | SIZED;

  private static final int METHOD = 1 << 3 | SIZED;
  private static final int MECHANISM = 2 << 3 | SIZED;
  private static final int SERVICE = 3 << 3 | SIZED;
  private static final int HOST = 4 << 3 | SIZED;
  private static final int CHALLENGE = 5 << 3 | SIZED;

  private static final int MOST_OFFERS = 16;

  private SaslBody() {}

  static SaslMessage read(ByteBuf in) throws ProtocolException {
    int step = -1;
    byte[] token = null;
    List<Offer> offers = new ArrayList<>();
    for (int end = Proto.enter(in); Proto.hasField(in, end); ) {
      int tag = Proto.readInt(in);
      switch (tag) {
        case STEP -> step = Proto.readInt(in);
        case TOKEN -> token = Proto.readBytes(in);
        case OFFER -> offers.add(readOffer(in));
        default -> Proto.skip(in, tag);
      }
      if (offers.size() > MOST_OFFERS) {
        throw new ProtocolException("a SASL message has over " + MOST_OFFERS + " offers");
      }
    }
    return new SaslMessage(Step.of(step), token, offers);
  }

  private static Offer readOffer(ByteBuf in) throws ProtocolException {
    String method = "";
    String mechanism = "";
    String service = "";
    String host = "";
    byte[] challenge = null;
    for (int end = Proto.enter(in); Proto.hasField(in, end); ) {
      int tag = Proto.readInt(in);
      switch (tag) {
        case METHOD -> method = Proto.readString(in);
        case MECHANISM -> mechanism = Proto.readString(in);
        case SERVICE -> service = Proto.readString(in);
        case HOST -> host = Proto.readString(in);
        case CHALLENGE -> challenge = Proto.readBytes(in);
        default -> Proto.skip(in, tag);
      }
    }
    return new Offer(method, mechanism, service, host, challenge);
  }

  static void write(ByteBuf out, SaslMessage message) {
    int start = Proto.begin(out);
    Proto.writeUnsigned(out, STEP, message.step().code());
    if (message.token() != null) {
      Proto.writeBytes(out, TOKEN, message.token());
    }
    message.offers().forEach(offer -> writeOffer(out, offer));
    Proto.end(out, start);
  }

  /** Hadoop compares an echoed offer field for field, and sets all four texts, if only to "". */
  private static void writeOffer(ByteBuf out, Offer offer) {
    int start = Proto.begin(out, OFFER);
    Proto.writeString(out, METHOD, offer.method());
    Proto.writeString(out, MECHANISM, offer.mechanism());
    Proto.writeString(out, SERVICE, offer.service());
    Proto.writeString(out, HOST, offer.host());
    if (offer.challenge() != null) {
      Proto.writeBytes(out, CHALLENGE, offer.challenge());
    }
    Proto.end(out, start);
  }
}
