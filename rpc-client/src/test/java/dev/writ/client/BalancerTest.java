package dev.writ.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BalancerTest {
  private static final int CHOICES = 10_000;

  private final Balancer<Server> balancer = new Balancer<>();
  private int looks;

  private final class Server implements Balancer.Candidate {
    final int weight;
    final double load;
    boolean avoided;

    Server(int weight, double load) {
      this.weight = weight;
      this.load = load;
    }

    @Override
    public int weight() {
      looks++;
      return weight;
    }

    @Override
    public double load() {
      looks++;
      return load;
    }

    @Override
    public boolean isAvoided() {
      looks++;
      return avoided;
    }
  }

  private Server add(int weight, double load) {
    Server server = new Server(weight, load);
    balancer.put(server);
    return server;
  }

  private void avoid(Server server, boolean avoided) {
    server.avoided = avoided;
    balancer.put(server);
  }

  private static Multiset<Server> choices(Supplier<Server> choice) {
    Multiset<Server> chosen = HashMultiset.create();
    IntStream.range(0, CHOICES).forEach(i -> chosen.add(choice.get()));
    return chosen;
  }

  private Set<Server> chosen() {
    return choices(balancer::choose).elementSet();
  }

  @Test
  void idleServersShareCallsByWeight() {
    List<Server> servers = IntStream.of(1, 2, 3, 4, 5, 8, 27).mapToObj(w -> add(w, 0)).toList();
    Multiset<Server> chosen = choices(balancer::choose);
    for (Server server : servers) {
      double expected = CHOICES * server.weight / 50.0;
      assertThat((double) chosen.count(server))
          .isCloseTo(expected, within(6 * Math.sqrt(expected)));
    }
  }

  @Test
  void theMostLoadedIsNeverChosenHoweverGreatItsWeight() {
    Server idle = add(1, 0);
    Server busy = add(1, 1);
    add(Integer.MAX_VALUE, 2);
    assertThat(chosen()).containsOnly(idle, busy);
  }

  @Test
  void anAvoidedServerIsTheLastResort() {
    Server idle = add(1, 0);
    Server busy = add(1, 1000);
    avoid(idle, true);
    assertThat(chosen()).containsOnly(busy);
    assertThat(balancer.chooseExcept(List.of(busy))).isSameAs(idle);
    assertThat(chosen()).containsOnly(busy);
    avoid(idle, false);
    assertThat(chosen()).containsOnly(idle);
  }

  @Test
  void withNoServerLeftThereIsNoChoice() {
    assertThat(balancer.choose()).isNull();
    Server only = add(1, 0);
    assertThat(balancer.chooseExcept(List.of(only, new Server(1, 0)))).isNull();
    assertThat(chosen()).containsOnly(only);
    balancer.remove(only);
    assertThat(balancer.choose()).isNull();
  }

  @Test
  void exactlyThePresentServersAreChosenAfterAnyChanges() {
    Random random = new Random(1);
    List<Server> all = random.ints(20, 1, 10).mapToObj(weight -> new Server(weight, 0)).toList();
    Set<Server> present = new HashSet<>();
    for (int change = 1; change <= 2000; change++) {
      Server server = all.get(random.nextInt(all.size()));
      if (random.nextBoolean()) {
        balancer.put(server);
        present.add(server);
      } else {
        assertThat(balancer.remove(server)).isEqualTo(present.remove(server));
      }
      if (change % 200 == 0) {
        assertThat(chosen()).isEqualTo(present);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 2000})
  void aChoiceLooksAtFewServersWhateverTheirNumberWeightsAndAvoiding(int count) {
    Random random = new Random(2);
    add(1, 0);
    add(Integer.MAX_VALUE, 0);
    for (int i = 2; i < count; i++) {
      avoid(add(1 + random.nextInt(1 << random.nextInt(30)), 0), i % 10 != 0);
    }
    looks = 0;
    assertThat(chosen()).noneMatch(server -> server.avoided);
    assertThat((double) looks / CHOICES).isLessThan(7);
  }
}
