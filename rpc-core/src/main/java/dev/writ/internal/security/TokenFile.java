package dev.writ.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.writ.security.Token;
import dev.writ.security.TokenStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Files of {@code user:secret} lines, where {@code #} starts a comment line. */
public final class TokenFile {
  /** Anyone who can connect can guess, so a secret is to be generated, not thought up. */
  private static final int SHORTEST_SECRET = 16;

  private TokenFile() {}

  /** All tokens that a server accepts. */
  public static TokenStore store(Path file) throws IOException {
    Reloading<Map<String, String>> secrets =
        new Reloading<>(List.of(file), contents -> parse(file, contents.of(file)));
    return identifier -> {
      String user = new String(identifier, UTF_8);
      return Optional.ofNullable(secrets.get().get(user))
          .map(secret -> new TokenStore.Entry(user, secret.getBytes(UTF_8)));
    };
  }

  /** The one token that a client shows. */
  public static Callable<Token> source(Path file) throws IOException {
    return new Reloading<>(List.of(file), contents -> only(file, contents.of(file)))::get;
  }

  private static Token only(Path file, String text) throws IOException {
    Map<String, String> secrets = parse(file, text);
    if (secrets.size() != 1) {
      throw new IOException(
          file + " holds " + secrets.size() + " tokens, but a client needs one user:secret line");
    }
    Map.Entry<String, String> token = secrets.entrySet().iterator().next();
    return Token.of(token.getKey(), token.getValue());
  }

  /** No message quotes a line, since any part of it may be a secret. */
  private static Map<String, String> parse(Path file, String text) throws IOException {
    if (text.contains("\uFFFD") || text.contains("\0")) {
      throw new IOException(file + " is not UTF-8 text");
    }
    Map<String, String> secrets = new HashMap<>();
    List<String> lines = text.replace("\uFEFF", "").lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      String where = file + ", line " + (i + 1) + ": ";
      int colon = line.indexOf(':');
      if (colon <= 0) {
        throw new IOException(where + "expected user:secret");
      }
      String secret = line.substring(colon + 1).strip();
      if (secret.length() < SHORTEST_SECRET) {
        throw new IOException(
            where
                + "a secret needs at least "
                + SHORTEST_SECRET
                + " characters. Make one with: openssl rand -hex 32");
      }
      if (secrets.put(line.substring(0, colon).strip(), secret) != null) {
        throw new IOException(where + "this user already has a token");
      }
    }
    return secrets;
  }
}
