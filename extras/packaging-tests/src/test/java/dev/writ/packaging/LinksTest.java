package dev.writ.packaging;

import static dev.writ.packaging.Tools.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every relative link in the README, the changelog and the manual leads somewhere. */
class LinksTest {
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");

  /** A link without a scheme: its file, which may be empty, and its anchor, if it has one. */
  private static final Pattern LINK = Pattern.compile("]\\(([^():#\\s]*)(?:#([^()\\s]*))?\\)");

  @Test
  void everyFileAndAnchorExists() throws IOException {
    List<Path> pages =
        new ArrayList<>(List.of(ROOT.resolve("README.md"), ROOT.resolve("CHANGELOG.md")));
    try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
      files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    int links = 0;
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (MatchResult link : find(LINK, page)) {
        links++;
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchorsOf(target).contains(link.group(2)))) {
          broken.add(ROOT.relativize(page) + ": " + link.group());
        }
      }
    }
    assertThat(links).isGreaterThan(pages.size());
    assertThat(broken).isEmpty();
  }

  /** As GitHub makes them. A heading that comes again gets a number. */
  private static Set<String> anchorsOf(Path page) throws IOException {
    Set<String> anchors = new HashSet<>();
    for (MatchResult heading : find(HEADING, page)) {
      String plain =
          heading
              .group(1)
              .toLowerCase(Locale.ROOT)
              .replaceAll("(?U)[^\\w -]", "")
              .replace(' ', '-');
      String anchor = plain;
      for (int number = 1; !anchors.add(anchor); number++) {
        anchor = plain + "-" + number;
      }
    }
    return anchors;
  }

  private static List<MatchResult> find(Pattern pattern, Path page) throws IOException {
    return pattern
        .matcher(CODE_BLOCK.matcher(Files.readString(page)).replaceAll(""))
        .results()
        .toList();
  }
}
