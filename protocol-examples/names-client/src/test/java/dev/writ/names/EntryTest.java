package dev.writ.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntryTest {
  private final Entry entry = Entry.of("/a", "h:1");

  @ParameterizedTest
  @CsvSource({
    "/a/b, /a/b",
    "a/b/, /a/b",
    "/服务/挨拶 🙂, /服务/挨拶 🙂",
    "/خدمات/می\u200cخواهم, /خدمات/می\u200cخواهم",
    "/cafe\u0301, /caf\u00e9"
  })
  void aNameHasOneSpelling(String typed, String spelled) {
    assertThat(Names.name(typed)).isEqualTo(spelled);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "/|\"/\" is not a name: it needs at least one part, as in /services/greeter",
        "/a//b|\"/a//b\" is not a name: it has two slashes in a row",
        "//|\"//\" is not a name: it has two slashes in a row",
        "/a/../b|\"/a/../b\" is not a name: a part cannot be ..",
        "/a /b|\"/a /b\" is not a name: a part begins or ends with a space",
        "/a\033b|\"/a\\u001bb\" is not a name: it holds the unprintable character U+001B",
        "/a\ud800|\"/a\\ud800\" is not a name: it holds the unprintable character U+D800"
      })
  void aMalformedNameIsRefusedWithTheReason(String name, String message) {
    assertThatIllegalArgumentException().isThrownBy(() -> Names.name(name)).withMessage(message);
  }

  @Test
  void aNameIsLimitedInBytes() {
    assertThat(Names.name("/" + "語".repeat(341))).hasSize(342);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Names.name("/" + "語".repeat(341) + "x"))
        .withMessageEndingWith("it is longer than 1024 bytes");
  }

  @Test
  void aPrefixCoversWholeParts() {
    assertThat(Names.covers("/a", "/a")).isTrue();
    assertThat(Names.covers("/a", "/a/b")).isTrue();
    assertThat(Names.covers("/", "/a")).isTrue();
    assertThat(Names.covers("/a", "/ab")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "my_host.example:1",
        "[::1]:65535",
        "writ://h:1",
        "hadoop://h:8020",
        "unix:///run/a b"
      })
  void theTargetOfOneServerIsAnAddress(String target) {
    assertThat(Entry.of("/a", target).target()).isEqualTo(target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "host|write host:port",
        "::1:80|write host:port",
        "names://h:1/a|write host:port",
        "h:0|from 1 to 65535",
        "h:65536|from 1 to 65535",
        "a:1,b:2|it is a list",
        "[host]:1|no IPv6 address",
        "0.0.0.0:1|wildcard"
      })
  void aMalformedAddressIsRefusedWithTheReason(String target, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Entry.of("/a", target))
        .withMessageContaining(reason);
  }

  @Test
  void weightMetadataAndLeaseAreBounded() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> entry.withWeight(0))
        .withMessage("weight must be from 1 to 10000, but was 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> entry.withMetadata(Map.of("k", "é".repeat(2048))))
        .withMessage("metadata may take 4096 bytes, but takes 4097");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> entry.withLease(1, Duration.ofMillis(999)))
        .withMessage("a lease lasts from 1 s to 1 h, but was PT0.999S");
  }

  @Test
  void theStoredBytesNeverChange() throws IOException {
    Entry full =
        entry
            .withWeight(5)
            .withMetadata(Map.of("z", "é", "k", ""))
            .withLease(7, Duration.ofSeconds(1));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    full.write(new DataOutputStream(bytes));

    assertThat(HexFormat.of().formatHex(bytes.toByteArray()))
        .isEqualTo("022f61" + "03683a31" + "05" + "02" + "016b00" + "017a02c3a9" + "07" + "8e03e8");
    assertThat(Entry.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()))))
        .isEqualTo(full);
  }
}
