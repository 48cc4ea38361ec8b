package dev.calve.e2e.rollback;

import dev.calve.e2e.catalogs.Aws;
import dev.calve.e2e.harness.Database;
import dev.calve.e2e.harness.Lake;
import dev.calve.e2e.harness.Warehouse;
import dev.calve.engine.api.Engine;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;

/** On moto's Glue, with the files on the local disk. */
@Tag("external")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GlueRollbackTest extends RollbackContract {
  private final Aws aws = new Aws(false);
  private final Engine engine = Lake.openEngine("glue", Map.of(), aws.environment);

  @Override
  Warehouse warehouse() {
    Database database = Lake.database("glue_rollback");
    String folder = "file:" + database.folder();
    aws.glue.createDatabase(r -> r.databaseInput(d -> d.name(database.name()).locationUri(folder)));
    return new Warehouse(
        database.name(), folder, engine, new SparkOnGlue(aws.glue, database.name())::sql);
  }

  @AfterAll
  void stop() {
    engine.close();
    aws.close();
  }
}
