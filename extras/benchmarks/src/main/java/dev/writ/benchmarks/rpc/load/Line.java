package dev.writ.benchmarks.rpc.load;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One line of a {@link Purchase}, as a JavaBean. */
@SuppressWarnings("NullAway.Init") // The setters fill it.
public final class Line {
  private String product;
  private int quantity;
  private BigDecimal price;
  private LocalDate delivery;

  /** Fills a new one through its setters, as a hand-written mapper would. */
  public static Line of(String product, int quantity, BigDecimal price, LocalDate delivery) {
    Line line = new Line();
    line.setProduct(product);
    line.setQuantity(quantity);
    line.setPrice(price);
    line.setDelivery(delivery);
    return line;
  }

  public String getProduct() {
    return product;
  }

  public void setProduct(String product) {
    this.product = product;
  }

  public int getQuantity() {
    return quantity;
  }

  public void setQuantity(int quantity) {
    this.quantity = quantity;
  }

  public BigDecimal getPrice() {
    return price;
  }

  public void setPrice(BigDecimal price) {
    this.price = price;
  }

  public LocalDate getDelivery() {
    return delivery;
  }

  public void setDelivery(LocalDate delivery) {
    this.delivery = delivery;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Line that
        && product.equals(that.product)
        && quantity == that.quantity
        && price.equals(that.price)
        && delivery.equals(that.delivery);
  }

  @Override
  public int hashCode() {
    return Objects.hash(product, quantity, price, delivery);
  }
}
