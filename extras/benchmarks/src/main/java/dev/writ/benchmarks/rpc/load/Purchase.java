package dev.writ.benchmarks.rpc.load;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/**
 * An order as business code has it. The peers send each decimal as a long and a scale, and each
 * date as a count of days, which is the quickest way that they have.
 */
public record Purchase(
    long id,
    String customer,
    LocalDate placed,
    LocalDate due,
    BigDecimal total,
    List<Line> lines) {}
