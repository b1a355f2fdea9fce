package dev.writ.languages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.writ.languages.Calls.Echo;
import dev.writ.rpc.Added;
import dev.writ.rpc.Protocol;
import java.math.BigDecimal;
import java.util.List;
import lombok.Builder;
import lombok.Data;
import lombok.EqualsAndHashCode;
import lombok.NonNull;
import lombok.Singular;
import lombok.Value;
import org.junit.jupiter.api.Test;

/** Lombok's classes, compiled without the names of parameters. */
class LombokTest {
  @Value
  static class Line {
    @NonNull String product;
    String note;
    BigDecimal price;
  }

  @Value
  @Builder
  static class Parcel<T> {
    @Singular List<T> items;
    @Added @Builder.Default int grams = 100;
  }

  @Data
  static class Entity<K> {
    private K id;
  }

  @Data
  @EqualsAndHashCode(callSuper = true)
  static class Order extends Entity<Long> {
    private final String customer;
    @NonNull private Parcel<Line> parcel;
    private boolean isPaid;
    @Added private String coupon;
  }

  @Protocol(name = "echo")
  interface Orders extends Echo<Order> {}

  @Test
  void dataAndValueClassesArriveWithInheritedAndGenericFields() throws Exception {
    Line line = new Line("tea", "green", new BigDecimal("1.50"));
    Order order = new Order("Ada", Parcel.<Line>builder().item(line).grams(5).build());
    order.setId(7L);
    order.setPaid(true);
    order.setCoupon("free");
    Calls.between(
        Orders.class,
        it -> it,
        Orders.class,
        proxy -> assertThat(proxy.echo(order)).isEqualTo(order));
  }

  record OldParcel(List<String> items) {}

  @Test
  void anAddedFieldGetsTheDefaultOfItsBuilder() throws Exception {
    @Protocol(name = "echo")
    interface Young extends Echo<Parcel<String>> {}
    @Protocol(name = "echo")
    interface Old extends Echo<OldParcel> {}
    Calls.between(
        Old.class,
        it -> it,
        Young.class,
        proxy ->
            assertThat(proxy.echo(Parcel.<String>builder().grams(5).build()).getGrams())
                .isEqualTo(100));
  }

  record OldOrder(int id, String customer, Parcel<Line> parcel, boolean isPaid) {}

  @Test
  void anOlderRecordStandsForAClassWhoseChecksApply() throws Exception {
    @Protocol(name = "echo")
    interface OldOrders extends Echo<OldOrder> {}
    OldOrder order = new OldOrder(7, "Ada", Parcel.<Line>builder().build(), true);
    Calls.between(
        Orders.class,
        it -> it,
        OldOrders.class,
        proxy -> {
          assertThat(proxy.echo(order)).isEqualTo(order);
          assertThatThrownBy(() -> proxy.echo(new OldOrder(7, "Ada", null, true)))
              .hasMessageEndingWith("parcel is marked non-null but is null");
        });
  }
}
