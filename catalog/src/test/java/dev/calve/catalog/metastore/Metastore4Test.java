package dev.calve.catalog.metastore;

import dev.calve.sandbox.metastore.Metastore.Version;

class Metastore4Test extends MetastoreContract {
  @Override
  Version version() {
    return Version.V4_0_1;
  }
}
