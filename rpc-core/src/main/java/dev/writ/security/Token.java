package dev.writ.security;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

/** A public identifier and a secret password, as in Hadoop's tokens. Immutable. */
public final class Token {
  private final byte[] identifier;
  private final byte[] password;

  private Token(byte[] identifier, byte[] password) {
    checkArgument(
        identifier.length > 0 && password.length > 0,
        "A token needs both an identifier and a password");
    this.identifier = identifier;
    this.password = password;
  }

  /** A token of any bytes, such as those of a Hadoop token. */
  public static Token of(byte[] identifier, byte[] password) {
    return new Token(identifier.clone(), password.clone());
  }

  /** The token that the line {@code user:secret} of a token file stands for. */
  public static Token of(String user, String secret) {
    return new Token(user.getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  /** A copy of the identifier. */
  public byte[] identifier() {
    return identifier.clone();
  }

  /** A copy of the password. */
  public byte[] password() {
    return password.clone();
  }
}
