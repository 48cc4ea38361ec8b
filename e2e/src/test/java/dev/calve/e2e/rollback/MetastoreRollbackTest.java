package dev.calve.e2e.rollback;

import dev.calve.e2e.harness.Warehouse;

class MetastoreRollbackTest extends RollbackContract {
  @Override
  Warehouse warehouse() {
    return Warehouse.onLake("rollback");
  }
}
