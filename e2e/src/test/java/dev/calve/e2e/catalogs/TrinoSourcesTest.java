package dev.calve.e2e.catalogs;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The tables that Spark cannot read. They are one test class, so that they share one Trino. */
@Tag("external")
class TrinoSourcesTest {
  @Nested
  class Acid extends AcidTables {}

  @Nested
  class Projected extends ProjectedTables {}

  @Nested
  class SerDes extends SerDeTables {}
}
