package dev.calve.catalog.metastore;

import dev.calve.sandbox.metastore.Metastore.Version;
import org.junit.jupiter.api.Tag;

@Tag("external")
class Metastore4Test extends MetastoreContract {
  @Override
  Version version() {
    return Version.V4_0_1;
  }
}
