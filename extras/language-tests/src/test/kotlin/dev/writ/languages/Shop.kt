package dev.writ.languages

import dev.writ.rpc.Added
import java.math.BigDecimal
import java.time.LocalDate
import java.util.concurrent.CompletableFuture

interface Shop {
  fun place(cart: Cart): Verdict

  fun clear(page: Page<Pair<String, Int>>): CompletableFuture<Unit>
}

data class Item(val name: String, val note: String?, val price: BigDecimal, val count: Int = 1) {
  init {
    require(count > 0) { "no items" }
  }
}

@JvmInline value class CustomerId(val number: Long)

data class Cart(val items: List<Item>, var day: LocalDate, val customer: CustomerId) {
  var isGift = false
  @delegate:Transient val total by lazy { items.sumOf { it.price } }

  companion object {
    @JvmStatic fun of(vararg items: Item) = Cart(items.toList(), LocalDate.EPOCH, CustomerId(7))
  }
}

class Badge {
  var label = "new"
    private set
}

data class Page<T>(val items: List<T>)

sealed class Verdict(val code: Int) {
  data class Accepted(val cart: Cart) : Verdict(200)

  object Empty : Verdict(404)
}

data class Grown(
  val name: String,
  @Added val unit: String = "piece",
  @Added val tags: List<String>,
  @Added val weight: Double?,
  @Added val sizes: List<Int>? = null,
)

object Counter {
  var count = 0
}
