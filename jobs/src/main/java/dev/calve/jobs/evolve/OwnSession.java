package dev.calve.jobs.evolve;

import dev.calve.jobs.runtime.JobContext;
import org.apache.spark.sql.SparkSession;

/** A job's own Spark session, made the thread's active one, which is where Iceberg looks. */
public record OwnSession(SparkSession spark) implements AutoCloseable {
  public static OwnSession of(JobContext context) {
    SparkSession own = context.session();
    SparkSession.setActiveSession(own);
    return new OwnSession(own);
  }

  @Override
  public void close() {
    SparkSession.clearActiveSession();
  }
}
