package dev.writ.internal.wire;

import dev.writ.internal.call.StatedUser;
import org.jspecify.annotations.Nullable;

/**
 * What a client's security handshake leaves for its session to know.
 *
 * @param afterSasl whether a preamble and a SASL exchange have been sent
 * @param showedCredentials whether that exchange told the server who the client is
 * @param actAs the user that the client's settings ask for in place of the authenticated one
 */
public record Login(boolean afterSasl, boolean showedCredentials, @Nullable String actAs) {
  /** Whom the greeting is to ask to act as: that user, else a Hadoop proxy user, else nobody. */
  public @Nullable String requestedUser(StatedUser stated) {
    return actAs != null || stated.realName() == null ? actAs : stated.name();
  }
}
