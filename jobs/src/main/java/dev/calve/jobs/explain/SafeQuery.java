package dev.calve.jobs.explain;

import dev.calve.core.CalveException;
import dev.calve.core.evolve.ColumnPath;
import dev.calve.core.explain.Query;
import dev.calve.jobs.runtime.Scala;
import dev.calve.jobs.version.ThisSpark;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/**
 * A user's columns and predicate. They never become part of a statement, and reach only one table.
 */
record SafeQuery(List<Column> columns, @Nullable Column predicate) {

  /** These call into the JVM, or parse documents that can name other files. */
  private static final Pattern FORBIDDEN_FUNCTION =
      Pattern.compile("(?i)(try_)?reflect|java_method|xpath.*");

  /** A query that is wrong, as opposed to a job that failed. */
  static final class Mistake extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Mistake(String message) {
      super(message);
    }
  }

  static SafeQuery parse(SparkSession spark, Query query) {
    List<Column> columns =
        query.select().stream()
            .map(
                name ->
                    ThisSpark.column(
                        new UnresolvedAttribute(Scala.seq(ColumnPath.parse(name).names()))))
            .toList();
    String where = query.where();
    if (where == null) {
      return new SafeQuery(columns, null);
    }
    try {
      Expression predicate = spark.sessionState().sqlParser().parseExpression(where);
      check(predicate);
      return new SafeQuery(columns, ThisSpark.column(predicate));
    } catch (ParseException e) {
      throw new Mistake("The predicate is not one SQL expression: " + firstLine(e));
    }
  }

  private static void check(Expression expression) {
    if (expression instanceof SubqueryExpression) {
      throw new Mistake("The predicate may not hold a subquery.");
    }
    // IDENTIFIER(...) would hide a function's name until it is resolved.
    if (expression instanceof Alias || expression.nodeName().contains("UnresolvedIdentifier")) {
      throw new Mistake("The predicate must be one condition on columns that are named directly.");
    }
    if (expression instanceof UnresolvedFunction call
        && FORBIDDEN_FUNCTION.matcher(call.nameParts().last()).matches()) {
      throw new Mistake("The predicate may not call %s.".formatted(call.nameParts().last()));
    }
    JavaConverters.seqAsJavaList(expression.children()).forEach(SafeQuery::check);
  }

  SparkPlan plan(Dataset<Row> table) {
    try {
      Dataset<Row> rows = predicate == null ? table : table.filter(predicate);
      return (columns.isEmpty() ? rows : rows.select(columns.toArray(Column[]::new)))
          .queryExecution()
          .executedPlan();
    } catch (Exception e) {
      // Scala throws the checked AnalysisException without declaring it.
      if (e instanceof org.apache.spark.sql.AnalysisException) {
        throw new Mistake(firstLine(e));
      }
      throw e;
    }
  }

  private static String firstLine(Exception e) {
    return CalveException.describe(e)
        .replaceFirst("^\\[[A-Z_.]+] ", "")
        .replaceFirst(";( line \\d+ pos \\d+;)?$", "")
        .replaceAll("`spark_catalog`\\.`default`\\.`\\w+`\\.", "");
  }
}
