package dev.writ.names.protocol;

/**
 * A point in the registry's history. A wiped or restored registry counts the same revisions again,
 * but with other changes; the stamp, a random number of the daemon that made the change, shows it.
 */
public record Position(long revision, long stamp) {}
