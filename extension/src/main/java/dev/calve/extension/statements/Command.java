package dev.calve.extension.statements;

import dev.calve.extension.table.Scala;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Enumeration;
import scala.collection.IndexedSeq;
import scala.collection.immutable.Seq;

/** A statement that runs on the driver. Most of it is what Scala would supply for a case class. */
final class Command extends LogicalPlan implements RunnableCommand {
  /** What a statement does. */
  interface Action {
    void run() throws Exception;
  }

  private final String statement;
  private final Seq<Attribute> output;
  private final Callable<List<String>> lines;

  Command(String statement, Action action) {
    this(
        statement,
        Scala.seq(List.of()),
        () -> {
          action.run();
          return List.of();
        });
  }

  /** A statement that answers with one column. */
  Command(String statement, scala.collection.Seq<Attribute> output, Callable<List<String>> lines) {
    this.statement = statement;
    this.output = output.toList();
    this.lines = lines;
  }

  @Override
  public Seq<Row> run(SparkSession spark) {
    try {
      return Scala.seq(lines.call().stream().map(line -> RowFactory.create(line)).toList());
    } catch (Exception e) {
      throw Scala.raise(e);
    }
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public String nodeName() {
    return "CalveCommand";
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Scala.seq(List.of());
  }

  @SuppressWarnings("MissingOverride") // Of Scala 2.12.
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> none) {
    return this;
  }

  @SuppressWarnings("MissingOverride") // Of Scala 2.13.
  public LogicalPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> none) {
    return this;
  }

  /** Spark compares each plan's canonical form with those of cached tables. */
  @Override
  public LogicalPlan doCanonicalize() {
    return this;
  }

  @Override
  public LogicalPlan makeCopy(Object[] arguments) {
    return this;
  }

  @Override
  public LogicalPlan clone() {
    return this;
  }

  @Override
  public Statistics stats() {
    return Statistics.DUMMY();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.immutable(Map.of());
  }

  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return Scala.seq(List.of(TreePattern.COMMAND()));
  }

  @SuppressWarnings("MissingOverride") // Of Scala 2.12.
  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      scala.collection.Seq<Enumeration.Value> patterns) {}

  @SuppressWarnings("MissingOverride") // Of Scala 2.13.
  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return statement;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof Command;
  }
}
