package dev.calve.e2e.rollback;

import static dev.calve.e2e.rollback.RollbackContract.CREATE;
import static dev.calve.e2e.rollback.RollbackContract.FILL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.S3a;
import dev.calve.e2e.harness.Twins;
import dev.calve.e2e.harness.Warehouse;
import dev.calve.engine.api.Engine;
import dev.calve.sandbox.aws.Minio;
import dev.calve.sandbox.metastore.Metastore;
import dev.calve.sandbox.spark.StockSpark;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** On MinIO, where a move is a copy and a delete, and a folder is only a prefix. */
@Tag("external")
@Tag("slow")
class S3RollbackTest {
  @Test
  void aRolledBackTableIsLikeItsTwin() {
    try (Minio minio = new Minio(Lake.folder("minio"), "lake");
        Metastore metastore =
            S3a.connect(Metastore.in(Lake.folder("metastore")), minio.endpoint()).start();
        StockSpark spark =
            S3a.connect(StockSpark.in(Lake.folder("spark"), metastore), minio.endpoint()).start();
        Engine engine = Lake.openEngine(metastore.uri(), Map.of(), minio.environment())) {
      spark.sql("CREATE DATABASE db LOCATION 's3a://lake/db'");
      Twins twins =
          Twins.in(new Warehouse("db", "s3a://lake/db", engine, spark::sql)).both(CREATE, FILL);
      twins.tested().migrate().sql("DELETE FROM ${t} WHERE id IN (1, 3)");
      twins
          .twin()
          .sql(
              "INSERT OVERWRITE ${t} PARTITION (dt = 'd1') VALUES (2, 'b')",
              "INSERT OVERWRITE ${t} PARTITION (dt = 'd2') SELECT 0, '' WHERE false",
              "ALTER TABLE ${t} DROP PARTITION (dt = 'd2')");
      twins.both("INSERT INTO ${t} VALUES (5, 'e', 'a b/c+d')");

      twins.tested().rollBack();

      twins.assertAlike();
      twins.assertAlikeAfter("MSCK REPAIR TABLE ${t}", "INSERT INTO ${t} VALUES (6, 'f', 'd2')");
      assertThat(twins.tested().rows())
          .containsExactly("2|b|d1", "4|d|d3", "5|e|a b/c+d", "6|f|d2");
    }
  }
}
