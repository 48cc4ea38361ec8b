package dev.calve.extension;

import dev.calve.extension.statements.HiveStatements;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The class to list in {@code spark.sql.extensions}, before Iceberg's. */
public final class CalveExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectParser(SaveAsTableParser::new);
    extensions.injectResolutionRule(HiveStatements::new);
    return BoxedUnit.UNIT;
  }
}
