package dev.calve.catalog.metastore;

import dev.calve.sandbox.metastore.Metastore.Version;
import org.junit.jupiter.api.Tag;

@Tag("external")
class Metastore3Test extends MetastoreContract {
  @Override
  Version version() {
    return Version.V3_1_3;
  }
}
