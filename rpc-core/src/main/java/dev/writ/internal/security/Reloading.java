package dev.writ.internal.security;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.writ.internal.base.Printable;
import dev.writ.internal.base.Time;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Something made from small text files, and made again when their contents change. While they are
 * unusable, as between the writing of a certificate and of its key, the last good value stays,
 * unless they are {@link Withdrawable}. Guarded by its own monitor.
 */
final class Reloading<T> {
  private static final Logger log = LoggerFactory.getLogger(Reloading.class);
  private static final int LARGEST_FILE = 16 << 20;
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final long RECENT_NANOS = MILLISECONDS.toNanos(250);

  interface Maker<T> {
    /** Is given the text of each file, in their order. */
    T make(List<String> texts) throws IOException;
  }

  private final List<Path> files;
  private final Maker<T> maker;
  private final @Nullable Withdrawable<T> withdrawable;
  private List<String> contents;
  private T value;
  private @Nullable String lastComplaint;
  private long readAt;

  /** When the files were last there and finished. */
  private long seenAt = Time.now();

  Reloading(List<Path> files, Maker<T> maker, @Nullable Withdrawable<T> withdrawable)
      throws IOException {
    this.withdrawable = withdrawable;
    this.files = files;
    this.maker = maker;
    this.contents = read(files);
    this.value = maker.make(contents);
  }

  /** Reads the files, so it may block. Times and sizes are not trusted to show a change. */
  synchronized T get() {
    try {
      refresh();
    } catch (IOException e) {
      if (withdrawable == null) {
        complain("What was last read from {} stays in use: {}", e);
      } else if (!contents.isEmpty()
          && Time.now() - seenAt >= withdrawable.grace().keep().toNanos()) {
        awaitOrWithdraw(withdrawable, e);
      }
    }
    readAt = Time.now();
    return value;
  }

  /** Like {@link #get}, unless that has just run. */
  synchronized T recent() {
    return Time.now() - readAt < RECENT_NANOS ? value : get();
  }

  private void refresh() throws IOException {
    List<String> now = read(files);
    if (!now.equals(contents)) {
      if (withdrawable != null && now.stream().anyMatch(withdrawable.isUnfinished())) {
        throw new IOException("it is empty or half written");
      }
      contents = now;
      remake();
    }
    seenAt = Time.now();
  }

  private void remake() throws IOException {
    try {
      value = maker.make(contents);
      lastComplaint = null;
      log.info("Reloaded {}", files);
    } catch (IOException fault) {
      if (withdrawable == null) {
        throw fault;
      }
      value = withdrawable.nobody(); // In case the next line throws too.
      value = withdrawable.partialMaker().make(contents);
      lastComplaint = null;
      complain("Only the sound parts of {}, if any, are in use: {}", fault);
    }
  }

  /**
   * The file may have vanished only just now, to be replaced, so it is given a moment to return.
   */
  private void awaitOrWithdraw(Withdrawable<T> rules, IOException fault) {
    long end = Time.now() + rules.grace().await().toNanos();
    while (Time.now() < end) {
      Uninterruptibles.sleepUninterruptibly(PAUSE);
      try {
        refresh();
        return;
      } catch (IOException stillSo) {
        // The first fault is reported.
      }
    }
    value = rules.nobody();
    contents = List.of();
    complain("Nobody is trusted until {} can be read: {}", fault);
  }

  private void complain(String format, IOException found) {
    String complaint = Printable.of(found.getMessage());
    if (!complaint.equals(lastComplaint)) {
      lastComplaint = complaint;
      log.warn(format, files, complaint);
    }
  }

  private static List<String> read(List<Path> files) throws IOException {
    List<String> contents = new ArrayList<>();
    for (Path file : files) {
      // Unlike Files.newInputStream, this says in words why a file cannot be opened.
      try (InputStream in = new FileInputStream(file.toFile())) {
        byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
        if (bytes.length > LARGEST_FILE) {
          throw new IOException(file + " is larger than " + LARGEST_FILE + " bytes");
        }
        contents.add(new String(bytes, StandardCharsets.UTF_8));
      }
    }
    return contents;
  }
}
