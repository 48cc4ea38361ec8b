package dev.calve.jobs.explain;

import dev.calve.core.explain.Explanation;
import dev.calve.core.job.ExplainJob;
import dev.calve.core.schema.Source;
import dev.calve.jobs.evolve.FrozenTable;
import dev.calve.jobs.evolve.OwnSession;
import dev.calve.jobs.runtime.JobContext;
import dev.calve.jobs.runtime.WorkerEnvironment;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.JavaConverters;

/** Lets Spark plan the query on each side, down to the files. */
public final class Explain {
  private static final Explanation.Scan NOTHING =
      new Explanation.Scan("none", List.of(), List.of(), false, 0, 0, 0);

  private Explain() {}

  /** One of the two tables. */
  interface Side {
    Dataset<Row> rows();

    /** Empty if the operator is not this side's scan. */
    Optional<Explanation.Scan> read(SparkPlan operator);
  }

  public static ExplainJob.Result run(JobContext context, ExplainJob job) {
    try (OwnSession session = OwnSession.of(context)) {
      SparkSession spark = session.spark();
      spark.conf().set("spark.sql.adaptive.enabled", false);
      spark.conf().set("spark.sql.variable.substitute", false);
      return new ExplainJob.Result(explain(spark, context.environment(), job), null);
    } catch (SafeQuery.Mistake e) {
      return new ExplainJob.Result(null, e.getMessage());
    } catch (StackOverflowError e) {
      return new ExplainJob.Result(
          null, "The predicate is too long or too deeply nested for Spark. Simplify it.");
    }
  }

  private static Explanation explain(
      SparkSession spark, WorkerEnvironment environment, ExplainJob job) {
    SafeQuery query = SafeQuery.parse(spark, job.query());
    Explanation.Scan iceberg =
        job.metadata() == null
            ? null
            : scan(new IcebergSide(spark, FrozenTable.open(environment, job.metadata())), query);
    if (job.hive() == null) {
      return new Explanation(job.query(), null, iceberg, null);
    }
    try (HiveSide hive = new HiveSide(spark, environment, Source.of(job.hive()))) {
      hive.register(job.partitions());
      return new Explanation(job.query(), scan(hive, query), iceberg, null);
    } catch (SafeQuery.Mistake e) {
      if (iceberg == null) {
        throw e;
      }
      return new Explanation(
          job.query(), null, iceberg, "The Hive table cannot answer this query: " + e.getMessage());
    }
  }

  private static Explanation.Scan scan(Side side, SafeQuery query) {
    SparkPlan plan = query.plan(side.rows());
    return JavaConverters.seqAsJavaList(plan.collectLeaves()).stream()
        .flatMap(leaf -> side.read(leaf).stream())
        .findFirst()
        .orElse(NOTHING);
  }
}
