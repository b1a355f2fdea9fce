package dev.writ.internal.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.writ.internal.security.Withdrawable.Grace;
import dev.writ.security.Token;
import dev.writ.security.TokenStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file of {@code user:secret} lines, where a {@code #} at the start of a word begins a comment.
 * No message quotes a line, since any part of it may be a secret. Thread-safe.
 */
public final class TokenFile implements TokenStore {
  /** Anyone who can connect can guess, so a secret is to be generated, not thought up. */
  private static final int SHORTEST_SECRET = 16;

  /** With the invisible characters that come along when text is copied from a web page. */
  private static final CharMatcher BLANK =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\uFEFF\u200B\u2060"));

  private static final CharMatcher CONTROL =
      CharMatcher.javaIsoControl().and(CharMatcher.isNot('\t'));

  /** A line that is commented out in another style must not become a token of "//alice". */
  private static final Pattern COMMENT = Pattern.compile("(?U)^(#|;|//)|\\s#");

  /** Taken as a part of the secret, such a comment would make a short one look long. */
  private static final Pattern DOUBTFUL_COMMENT = Pattern.compile("(?U)#[^#\\s]*+\\s|\\s(;|//)");

  private final Reloading<Map<String, Entry>> entries;

  TokenFile(Path file, Grace grace) throws IOException {
    entries =
        new Reloading<>(
            List.of(file),
            texts -> byUser(parse(file, texts.get(0)).ifFaultless()),
            new Withdrawable<>(
                texts -> byUser(parse(file, texts.get(0)).lines()),
                String::isBlank,
                Map.of(),
                grace));
  }

  /** All tokens that a server accepts. */
  public static TokenStore store(Path file) throws IOException {
    return new TokenFile(file, Grace.USUAL);
  }

  /** The one token that a client shows. */
  public static Callable<Token> source(Path file) throws IOException {
    return new Reloading<>(List.of(file), texts -> only(file, texts.get(0)), null)::get;
  }

  @Override
  public Optional<Entry> find(byte[] identifier) {
    return Optional.ofNullable(entries.get().get(new String(identifier, UTF_8)));
  }

  /** For reviews, of which there are too many for each to read the file. */
  Optional<Entry> findLately(byte[] identifier) {
    return Optional.ofNullable(entries.recent().get(new String(identifier, UTF_8)));
  }

  private static Map<String, Entry> byUser(List<Line> lines) {
    ListMultimap<String, byte[]> secrets = ArrayListMultimap.create();
    lines.forEach(line -> secrets.put(line.user(), line.secret().getBytes(UTF_8)));
    return Maps.toMap(secrets.keySet(), user -> Entry.withAnyOf(user, secrets.get(user)));
  }

  private static Token only(Path file, String text) throws IOException {
    List<Line> lines = parse(file, text).ifFaultless();
    if (lines.size() > 1 && lines.get(1).user().equals(lines.get(0).user())) {
      throw new IOException(
          "%s, line %d: this user already has a token, and a client shows only one"
              .formatted(file, lines.get(1).number()));
    } else if (lines.size() != 1) {
      throw new IOException(
          file + " holds " + lines.size() + " tokens, but a client needs one user:secret line");
    }
    return Token.of(lines.get(0).user(), lines.get(0).secret());
  }

  private record Line(int number, String user, String secret) {}

  private record Parsed(List<Line> lines, List<String> faults) {
    List<Line> ifFaultless() throws IOException {
      if (!faults.isEmpty()) {
        throw new IOException(faults.get(0));
      }
      return lines;
    }
  }

  private static Parsed parse(Path file, String text) {
    Parsed parsed = new Parsed(new ArrayList<>(), new ArrayList<>());
    List<String> lines = text.lines().map(TokenFile::withoutComment).toList();
    for (int i = 0; i < lines.size(); i++) {
      try {
        if (!lines.get(i).isEmpty()) {
          parsed.lines().add(parseLine(i + 1, lines.get(i)));
        }
      } catch (IOException e) {
        parsed.faults().add(file + ", line " + (i + 1) + ": " + e.getMessage());
      }
    }
    return parsed;
  }

  private static String withoutComment(String line) {
    String text = BLANK.trimFrom(line);
    Matcher comment = COMMENT.matcher(text);
    return comment.find() ? text.substring(0, comment.start()) : text;
  }

  private static Line parseLine(int number, String line) throws IOException {
    int colon = line.indexOf(':');
    if (line.contains("\uFFFD") || line.contains("\0")) {
      throw new IOException("this is not UTF-8 text");
    } else if (CONTROL.matchesAnyOf(line)) {
      throw new IOException("this holds a control character, such as a terminal's colour code");
    } else if (colon <= 0) {
      throw new IOException("expected user:secret");
    }
    String secret = BLANK.trimFrom(line.substring(colon + 1));
    if (DOUBTFUL_COMMENT.matcher(secret).find()) {
      throw new IOException("a comment after a secret must begin with a space and #");
    } else if (secret.length() < SHORTEST_SECRET) {
      throw new IOException(
          "a secret needs at least "
              + SHORTEST_SECRET
              + " characters. Make one with: openssl rand -hex 32");
    }
    return new Line(number, BLANK.trimFrom(line.substring(0, colon)), secret);
  }
}
