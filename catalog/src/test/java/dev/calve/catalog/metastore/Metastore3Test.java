package dev.calve.catalog.metastore;

import dev.calve.sandbox.metastore.Metastore.Version;

class Metastore3Test extends MetastoreContract {
  @Override
  Version version() {
    return Version.V3_1_3;
  }
}
