package dev.writ.names;

import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.client.Resolver;
import dev.writ.client.Resolver.Address;
import dev.writ.names.NameEvent.Change;
import dev.writ.names.NameEvent.Reset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AddressBookTest implements Resolver.Listener {
  private static final Entry A = Entry.of("/s", "a:1").withWeight(3);
  private static final Entry B = Entry.of("/s", "b:1");

  private final List<Runnable> afterGrace = new ArrayList<>();
  private final AddressBook book =
      new AddressBook("/s", this, (delay, task) -> afterGrace.add(task));
  private List<Address> addresses;

  @Override
  public void update(List<Address> addresses) {
    this.addresses = addresses;
  }

  @Override
  public void fail(Throwable cause) {}

  @Test
  void followsTheNameButNotThoseBelowIt() {
    book.onEvent(new Reset(2, List.of(A, Entry.of("/s/child", "c:1"))));
    assertThat(addresses).containsExactly(new Address("a:1", 3));

    book.onEvent(new Change(3, B, true));
    book.onEvent(new Change(4, Entry.of("/s/child", "b:1"), false));
    book.onEvent(new Change(5, A, false));
    assertThat(addresses).containsExactly(new Address("b:1", 1));
  }

  @Test
  void keepsWhatAnEmptyRegistryLeavesOutUntilTheGraceIsOver() {
    book.onEvent(new Reset(2, List.of(A, B)));
    book.onEvent(new Reset(0, List.of()));
    book.onEvent(new Change(1, B, true));
    assertThat(addresses).extracting(Address::target).containsExactly("a:1", "b:1");

    afterGrace.forEach(Runnable::run);
    assertThat(addresses).extracting(Address::target).containsExactly("b:1");
  }

  @Test
  void theGraceDoesNotRunOutWhileTheRegistryIsDown() {
    book.onEvent(new Reset(1, List.of(A)));
    book.onEvent(new Reset(0, List.of()));
    book.onOutage(new IllegalStateException("down"));
    afterGrace.get(0).run();
    assertThat(addresses).hasSize(1);

    book.onResume();
    afterGrace.get(1).run();
    assertThat(addresses).isEmpty();
  }

  @Test
  void eachResetStartsTheGraceAgain() {
    book.onEvent(new Reset(1, List.of(A)));
    book.onEvent(new Reset(0, List.of()));
    book.onEvent(new Reset(0, List.of()));

    afterGrace.get(0).run();
    assertThat(addresses).hasSize(1);
    afterGrace.get(1).run();
    assertThat(addresses).isEmpty();
  }
}
