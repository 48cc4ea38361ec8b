package dev.calve.catalog.memory;

class InMemoryGlueTest extends InMemoryCatalogTest {
  @Override
  InMemoryCatalog.Like like() {
    return InMemoryCatalog.Like.GLUE;
  }
}
