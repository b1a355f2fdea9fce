package dev.writ.command.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.regex.Matcher.quoteReplacement;

import dev.writ.internal.base.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Reader;
import java.util.regex.Pattern;

/** Prints an {@link InputStream} as it arrives, until it ends or nobody reads any more. */
record BytesOutput(PrintStream out) {
  private static final int BUFFER = 64 << 10;
  private static final Pattern BETWEEN_TABS_AND_LINE_ENDS = Pattern.compile("[^\\t\\n]+");

  /** The launcher sets the property, since Java cannot tell. */
  void print(InputStream content) throws IOException {
    if (Boolean.getBoolean("writ.terminalOutput")) {
      printEscaped(new InputStreamReader(content, UTF_8));
      return;
    }
    byte[] buffer = new byte[BUFFER];
    for (int count; !out.checkError() && (count = content.read(buffer)) >= 0; ) {
      out.write(buffer, 0, count);
    }
  }

  private void printEscaped(Reader text) throws IOException {
    char[] buffer = new char[BUFFER];
    for (int count; !out.checkError() && (count = text.read(buffer)) >= 0; ) {
      String shown =
          BETWEEN_TABS_AND_LINE_ENDS
              .matcher(new String(buffer, 0, count))
              .replaceAll(run -> quoteReplacement(Printable.whole(run.group())));
      out.writeBytes(shown.getBytes(UTF_8));
    }
  }
}
