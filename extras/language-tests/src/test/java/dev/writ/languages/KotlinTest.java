package dev.writ.languages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.languages.Calls.Echo;
import dev.writ.rpc.Protocol;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import kotlin.Pair;
import kotlin.Unit;
import org.junit.jupiter.api.Test;

/** The classes of {@code Shop.kt}, compiled with Kotlin's default options. */
class KotlinTest {
  private final List<Object> received = new ArrayList<>();

  private final Shop shop =
      new Shop() {
        @Override
        public Verdict place(Cart cart) {
          return cart.getItems().isEmpty() ? Verdict.Empty.INSTANCE : new Verdict.Accepted(cart);
        }

        @Override
        public CompletableFuture<Unit> clear(Page<Pair<String, Integer>> page) {
          received.add(page);
          return CompletableFuture.completedFuture(Unit.INSTANCE);
        }
      };

  @Test
  void dataClassesObjectsAndUnitArrive() throws Exception {
    Cart cart = Cart.of(new Item("tea", null, new BigDecimal("1.50"), 2));
    cart.setGift(true);
    Page<Pair<String, Integer>> page = new Page<>(List.of(new Pair<>("a", 1)));
    Calls.between(
        Shop.class,
        shop,
        Shop.class,
        proxy -> {
          Verdict.Accepted accepted = (Verdict.Accepted) proxy.place(cart);
          assertThat(accepted.getCode()).isEqualTo(200);
          assertThat(accepted.getCart()).isEqualTo(cart);
          assertThat(accepted.getCart().isGift()).isTrue();
          assertThat(accepted.getCart().getTotal()).isEqualTo(new BigDecimal("1.50"));
          assertThat(proxy.place(Cart.of())).isSameAs(Verdict.Empty.INSTANCE);
          assertThat(proxy.clear(page).get()).isSameAs(Unit.INSTANCE);
        });
    assertThat(received).containsExactly(page);
  }

  record LooseItem(String name, String note, BigDecimal price, int count) {}

  @Test
  void aRecordStandsForADataClassWhoseChecksApply() throws Exception {
    @Protocol(name = "echo")
    interface Strict extends Echo<Item> {}
    @Protocol(name = "echo")
    interface Loose extends Echo<LooseItem> {}
    Calls.between(
        Strict.class,
        item -> item,
        Loose.class,
        proxy -> {
          LooseItem tea = new LooseItem("tea", "green", BigDecimal.ONE, 1);
          assertThat(proxy.echo(tea)).isEqualTo(tea);
          assertThatThrownBy(() -> proxy.echo(new LooseItem("tea", null, BigDecimal.ONE, 0)))
              .hasMessageEndingWith("no items");
          assertThatThrownBy(() -> proxy.echo(new LooseItem(null, null, BigDecimal.ONE, 1)))
              .hasMessageEndingWith("parameter name");
        });
  }

  record LooseBadge(String label) {}

  @Test
  void aNullIsRefusedAlsoWhereKotlinHasNoCheckOfItsOwn() throws Exception {
    @Protocol(name = "echo")
    interface Strict extends Echo<Badge> {}
    @Protocol(name = "echo")
    interface Loose extends Echo<LooseBadge> {}
    Calls.between(
        Strict.class,
        badge -> badge,
        Loose.class,
        proxy ->
            assertThatThrownBy(() -> proxy.echo(new LooseBadge(null)))
                .hasMessageEndingWith("its property label cannot be null"));
  }

  record Named(String name) {}

  @Test
  void anAddedPropertyGetsItsDefaultValue() throws Exception {
    @Protocol(name = "echo")
    interface Young extends Echo<Grown> {}
    @Protocol(name = "echo")
    interface Old extends Echo<Named> {}
    Calls.between(
        Old.class,
        named -> named,
        Young.class,
        proxy ->
            assertThat(proxy.echo(new Grown("tea", "kg", List.of("green"), 1.0, List.of())))
                .isEqualTo(new Grown("tea", "piece", List.of(), null, null)));
  }

  @Test
  void anObjectWithAVariableIsRefused() {
    interface Counting extends Echo<Counter> {}
    assertThatThrownBy(() -> Calls.between(Counting.class, it -> it, Counting.class, proxy -> {}))
        .hasMessageContaining("whose field count could differ");
  }
}
