package dev.calve.extension;

import dev.calve.extension.statements.SaveAlias;
import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.Scala;
import dev.calve.extension.version.ThisSpark;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * Spark's parser, except that it gives {@code saveAsTable} a converted table's {@link SaveAlias}
 * alias.
 */
record SaveAsTableParser(SparkSession spark, ParserInterface parser) implements ThisSpark.Parser {
  @Override
  public Seq<String> parseMultipartIdentifier(String text) throws ParseException {
    Seq<String> parts = parser.parseMultipartIdentifier(text).toList();
    if (!calledBySaveAsTable()) {
      return parts;
    }
    return Scala.optional(
            spark.sessionState().analyzer().SessionCatalogAndIdentifier().unapply(parts))
        .filter(
            name ->
                name._1() instanceof CalveSessionCatalog<?> catalog
                    && catalog.isConverted(name._2()))
        .filter(name -> ConvertedTable.named(spark, name._2()).isPresent())
        .<Seq<String>>map(
            name -> {
              List<String> alias = new ArrayList<>(Scala.list(parts));
              alias.set(alias.size() - 1, SaveAlias.alias(name._2().name()));
              return Scala.seq(alias);
            })
        .orElse(parts);
  }

  /** Spark offers no hook there, and parses the same text for reads. */
  private static boolean calledBySaveAsTable() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .skip(1)
                    .dropWhile(frame -> frame.getMethodName().equals("parseMultipartIdentifier"))
                    .findFirst())
        .filter(
            caller ->
                caller
                        .getClassName()
                        .matches("org[.]apache[.]spark[.]sql[.](classic[.])?DataFrameWriter")
                    && caller.getMethodName().matches("saveAsTable(Command)?"))
        .isPresent();
  }

  @Override
  public LogicalPlan parsePlan(String text) throws ParseException {
    return parser.parsePlan(text);
  }

  @Override
  public LogicalPlan parseQuery(String text) throws ParseException {
    return parser.parseQuery(text);
  }

  @Override
  public Expression parseExpression(String text) throws ParseException {
    return parser.parseExpression(text);
  }

  @Override
  public TableIdentifier parseTableIdentifier(String text) throws ParseException {
    return parser.parseTableIdentifier(text);
  }

  @Override
  public FunctionIdentifier parseFunctionIdentifier(String text) throws ParseException {
    return parser.parseFunctionIdentifier(text);
  }

  @Override
  public StructType parseTableSchema(String text) throws ParseException {
    return parser.parseTableSchema(text);
  }

  @Override
  public DataType parseDataType(String text) throws ParseException {
    return parser.parseDataType(text);
  }
}
