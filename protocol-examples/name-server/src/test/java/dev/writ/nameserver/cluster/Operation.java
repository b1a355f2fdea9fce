package dev.writ.nameserver.cluster;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A finished call on a name that has at most one address; the empty string stands for none. Each
 * such call is a test of the address, and perhaps a change.
 *
 * @param equal whether the call found {@code tested} there, or found anything else
 * @param written the address after the call, or null if it changed nothing
 */
record Operation(long began, long ended, String tested, boolean equal, String written) {
  private record State(List<Integer> done, String address) {}

  /**
   * Searches for one order of all clients' calls that keeps each client's own order, puts a call
   * that ended before another began first, and explains every answer.
   */
  static boolean linearizable(List<List<Operation>> byClient) {
    Deque<State> toTry =
        new ArrayDeque<>(List.of(new State(Collections.nCopies(byClient.size(), 0), "")));
    Set<State> seen = new HashSet<>();
    while (!toTry.isEmpty()) {
      State state = toTry.pop();
      List<Operation> next = new ArrayList<>();
      long firstEnd = Long.MAX_VALUE;
      for (int client = 0; client < byClient.size(); client++) {
        int done = state.done().get(client);
        next.add(done < byClient.get(client).size() ? byClient.get(client).get(done) : null);
        firstEnd =
            next.get(client) == null ? firstEnd : Math.min(firstEnd, next.get(client).ended());
      }
      if (firstEnd == Long.MAX_VALUE) {
        return true;
      }
      for (int client = 0; client < byClient.size(); client++) {
        Operation call = next.get(client);
        if (call != null
            && call.began() <= firstEnd
            && call.tested().equals(state.address()) == call.equal()) {
          List<Integer> done = new ArrayList<>(state.done());
          done.set(client, done.get(client) + 1);
          State after = new State(done, call.written() == null ? state.address() : call.written());
          if (seen.add(after)) {
            toTry.push(after);
          }
        }
      }
    }
    return false;
  }
}
