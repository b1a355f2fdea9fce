package dev.writ.internal.base;

/**
 * The bounds of one client or server.
 *
 * @param messageBytes the largest arguments, result or stream item
 * @param receivedBytes the largest message that is taken from a peer; at most messageBytes
 * @param calls how many calls may be under way
 * @param bufferedBytes how many bytes of messages may be held
 * @param silenceNanos within how long a silent peer is given up
 */
public record Limits(
    int messageBytes, int receivedBytes, int calls, long bufferedBytes, long silenceNanos) {}
