package dev.writ.benchmarks.codec;

import java.util.List;
import java.util.Random;

/** A record of ten mixed fields. */
public record Trip(
    long id,
    String driver,
    String origin,
    String destination,
    int passengers,
    long startMillis,
    double distance,
    float rating,
    boolean paid,
    int fareCents) {

  /** A list of trips, as one value. */
  public record Batch(List<Trip> trips) {}

  /** The characters that strings are drawn from. */
  public enum Alphabet {
    ASCII("abcdefghijklmnopqrstuvwxyz 0123456789"),
    ACCENTED("abcdefghijklmnopqrstuvwxyz éèüößñ"),
    CJK("東京大阪北京上海横浜名古屋駅空港通り町区");

    private final String letters;

    Alphabet(String letters) {
      this.letters = letters;
    }

    String draw(Random random, int shortest, int longest) {
      StringBuilder text = new StringBuilder();
      for (int left = random.nextInt(shortest, longest + 1); left > 0; left--) {
        text.append(letters.charAt(random.nextInt(letters.length())));
      }
      return text.toString();
    }
  }

  static Trip random(Random random, Alphabet alphabet) {
    return new Trip(
        random.nextLong(1L << 40),
        alphabet.draw(random, 6, 14),
        alphabet.draw(random, 10, 24),
        alphabet.draw(random, 10, 40),
        random.nextInt(1, 5),
        1_800_000_000_000L + random.nextInt(),
        random.nextDouble(100),
        random.nextFloat(5),
        random.nextBoolean(),
        random.nextInt(50_000));
  }
}
