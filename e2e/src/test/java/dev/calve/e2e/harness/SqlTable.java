package dev.calve.e2e.harness;

import static dev.calve.e2e.harness.Statuses.codes;
import static dev.calve.e2e.harness.Statuses.expect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.finding.Code;
import dev.calve.core.request.Action;
import dev.calve.core.request.Calendar;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.request.Timestamps;
import dev.calve.core.request.VerifyLevel;
import dev.calve.core.status.Phase;
import dev.calve.core.status.TableStatus;
import dev.calve.core.table.TableName;
import dev.calve.engine.api.ProgressListener;
import dev.calve.sandbox.spark.Rows;
import java.util.List;
import java.util.Set;

/** A table's name in a warehouse, for Spark's statements and calve's requests. */
public record SqlTable(Warehouse warehouse, String table) {
  public TableName name() {
    return new TableName(warehouse.database(), table);
  }

  public String folder() {
    return warehouse.folder() + "/" + table;
  }

  /** Fills in {@code ${t}} and {@code ${folder}}, and returns the rows of the last statement. */
  public Rows sql(String... statements) {
    Rows rows = null;
    for (String statement : statements) {
      rows =
          warehouse
              .spark()
              .apply(statement.replace("${t}", name().toString()).replace("${folder}", folder()));
    }
    return rows;
  }

  public List<String> rows() {
    return sql("SELECT * FROM ${t}").lines();
  }

  public TableStatus status() {
    return warehouse.engine().status(name(), Options.DEFAULTS);
  }

  public TableStatus run(Action action, Code... accepted) {
    return run(action, false, accepted);
  }

  public TableStatus run(Action action, boolean allowRewrite, Code... accepted) {
    Options options =
        new Options(
            allowRewrite,
            VerifyLevel.SAMPLE,
            Set.of(accepted),
            Timestamps.AUTO,
            null,
            Calendar.AUTO,
            null);
    return warehouse.engine().run(Request.of(name(), action, options), ProgressListener.NONE);
  }

  /** Converts it, rewriting the files that need it. */
  public SqlTable migrate() {
    expect(run(Action.MIGRATE, true), Phase.CONVERTED);
    return this;
  }

  /** Rolls it back, all the way into its own folders. */
  public SqlTable rollBack() {
    assertThat(codes(expect(run(Action.ROLLBACK), Phase.ROLLED_BACK)))
        .doesNotContain(Code.ROLLBACK_UNSETTLED);
    return this;
  }
}
