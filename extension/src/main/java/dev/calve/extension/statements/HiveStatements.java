package dev.calve.extension.statements;

import dev.calve.extension.table.ConvertedTable;
import dev.calve.extension.table.Scala;
import dev.calve.extension.version.ThisSpark;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.PartitionSpec;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedPartitionSpec;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.AddColumns;
import org.apache.spark.sql.catalyst.plans.logical.AddPartitions;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeColumn;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeTable;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.catalyst.plans.logical.DropPartitions;
import org.apache.spark.sql.catalyst.plans.logical.DropTable;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LoadData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RecoverPartitions;
import org.apache.spark.sql.catalyst.plans.logical.RenamePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepairTable;
import org.apache.spark.sql.catalyst.plans.logical.SetTableLocation;
import org.apache.spark.sql.catalyst.plans.logical.SetTableSerDeProperties;
import org.apache.spark.sql.catalyst.plans.logical.ShowColumns;
import org.apache.spark.sql.catalyst.plans.logical.ShowPartitions;
import org.apache.spark.sql.catalyst.plans.logical.TruncatePartition;
import org.apache.spark.sql.catalyst.plans.logical.TruncateTable;
import org.apache.spark.sql.catalyst.plans.logical.UnaryCommand;
import org.apache.spark.sql.catalyst.plans.logical.UnsetTableProperties;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.execution.datasources.CreateTable;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.collection.Seq;
import scala.runtime.AbstractPartialFunction;

/**
 * The analyzer's rule that gives Hive's statements on a converted table their old meaning. It
 * leaves every other plan as it is.
 */
public final class HiveStatements extends Rule<LogicalPlan> {
  private final SparkSession spark;

  public HiveStatements(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        new AbstractPartialFunction<LogicalPlan, LogicalPlan>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return true;
          }

          @Override
          public LogicalPlan apply(LogicalPlan node) {
            return rewrite(node).orElse(node);
          }
        });
  }

  private Optional<LogicalPlan> rewrite(LogicalPlan plan) {
    if (plan instanceof InsertIntoStatement insert) {
      return insert(insert);
    }
    if (plan instanceof CreateTable create) {
      return saveAsTable(create);
    }
    if (plan instanceof V2CreateTablePlan create) {
      return savedAsIceberg(plan, create.name());
    }
    if (plan instanceof CreateTableLikeCommand like) {
      return Optional.of(like.sourceTable())
          .filter(source -> !spark.sessionState().catalog().isTempView(source))
          .filter(source -> !Scala.optional(like.provider()).orElse("").equalsIgnoreCase("iceberg"))
          .flatMap(source -> named(source, source.table()))
          .map(
              table ->
                  new Command(
                      "CREATE TABLE LIKE", () -> new TableCommands(table).createLike(like)));
    }
    if (plan instanceof DropTable drop) {
      return drop.child() instanceof ResolvedIdentifier name
              && CatalogV2Util.isSessionCatalog(name.catalog())
          ? ConvertedTable.named(spark, name.identifier())
              .map(table -> new Command("DROP TABLE", new TableCommands(table)::drop))
          : Optional.empty();
    }
    // UNSET TBLPROPERTIES is the way out for a table whose record is lost, so it must not read
    // that.
    if (plan instanceof UnaryCommand
        && !(plan instanceof UnsetTableProperties)
        && plan.children().head() instanceof ResolvedTable target) {
      return ConvertedTable.of(spark, target.catalog(), target.identifier(), target.table())
          .flatMap(table -> command(plan, table));
    }
    return Optional.empty();
  }

  private Optional<LogicalPlan> insert(InsertIntoStatement insert) {
    LogicalPlan target = insert.table() instanceof Project held ? held.child() : insert.table();
    if (!(target instanceof DataSourceV2Relation relation
        && relation.catalog().isDefined()
        && relation.identifier().isDefined())) {
      return Optional.empty();
    }
    return ConvertedTable.of(
            spark, relation.catalog().get(), relation.identifier().get(), relation.table())
        .map(
            table ->
                insert.query().resolved()
                    ? new Inserts(table).insert(insert)
                    // Spark would plan the write as soon as the query resolves, were the table in
                    // sight.
                    : new InsertIntoStatement(
                        new Project(
                            Scala.seq(List.<NamedExpression>copyOf(Scala.list(relation.output()))),
                            relation),
                        insert.partitionSpec(),
                        insert.userSpecifiedCols(),
                        insert.query(),
                        insert.overwrite(),
                        insert.ifPartitionNotExists(),
                        insert.byName()));
  }

  private Optional<LogicalPlan> saveAsTable(CreateTable create) {
    TableIdentifier alias = create.tableDesc().identifier();
    return SaveAlias.real(alias.table())
        .map(
            name ->
                new Saves(
                        named(alias, name)
                            .orElseThrow(
                                () ->
                                    new IllegalStateException(
                                        "The table %s has just changed. Save it again."
                                            .formatted(name))))
                    .saveAsTable(create.tableDesc(), create.mode(), create.query().get()));
  }

  /** {@code format("iceberg").saveAsTable} is Iceberg's own, and only needs its real name back. */
  private static Optional<LogicalPlan> savedAsIceberg(LogicalPlan plan, LogicalPlan name) {
    if (!(name instanceof ResolvedIdentifier alias)
        || SaveAlias.real(alias.identifier().name()).isEmpty()) {
      return Optional.empty();
    }
    LogicalPlan real = ThisSpark.renamed(alias, SaveAlias.real(alias.identifier()));
    return Optional.of(
        plan.withNewChildren(
            Scala.seq(
                Scala.list(plan.children()).stream()
                    .map(child -> child.equals(name) ? real : child)
                    .toList())));
  }

  private Optional<ConvertedTable> named(TableIdentifier in, String name) {
    String database =
        Scala.optional(in.database()).orElseGet(spark.sessionState().catalog()::getCurrentDatabase);
    return ConvertedTable.named(spark, Identifier.of(new String[] {database}, name));
  }

  /** What stands for a command on a converted table, if it is one of Hive's. */
  private static Optional<LogicalPlan> command(LogicalPlan plan, ConvertedTable table) {
    PartitionCommands partitions = new PartitionCommands(table);
    TableCommands definition = new TableCommands(table);
    scala.collection.Map<String, String> all = Scala.immutable(Map.of());
    if (plan instanceof AddPartitions add) {
      return running(plan, () -> partitions.add(specs(add.parts()), add.ifNotExists()));
    }
    if (plan instanceof DropPartitions drop) {
      return running(plan, () -> partitions.drop(specs(drop.parts()), drop.ifExists()));
    }
    if (plan instanceof RepairTable repair) {
      return running(
          plan,
          () -> partitions.repair(repair.enableAddPartitions(), repair.enableDropPartitions()));
    }
    if (plan instanceof RecoverPartitions) {
      return running(plan, () -> partitions.repair(true, false));
    }
    if (plan instanceof TruncatePartition truncate) {
      return running(plan, () -> partitions.truncate(spec(truncate.partitionSpec())));
    }
    if (plan instanceof TruncateTable) {
      return running(plan, () -> partitions.truncate(all));
    }
    if (plan instanceof LoadData load) {
      return running(plan, () -> new Loads(table).load(load));
    }
    if (plan instanceof AnalyzeTable analyze) {
      return running(plan, () -> partitions.analyze(Scala.map(analyze.partitionSpec())));
    }
    if (plan instanceof AnalyzeColumn analyze) {
      return running(
          plan,
          () -> definition.analyzeColumns(Scala.optional(analyze.columnNames()).map(Scala::list)));
    }
    if (plan instanceof AddColumns add && table.keys().size() > 0 && TableCommands.unplaced(add)) {
      return running(plan, () -> definition.addColumns(Scala.list(add.columnsToAdd())));
    }
    if (plan instanceof ShowPartitions show) {
      return Optional.of(
          new Command(
              plan.nodeName(),
              show.output(),
              () ->
                  partitions.show(
                      Scala.optional(show.pattern()).map(HiveStatements::spec).orElse(all))));
    }
    if (plan instanceof ShowColumns show) {
      return Optional.of(
          new Command(
              plan.nodeName(),
              show.output(),
              () -> List.of(table.sparkTable().schema().fieldNames())));
    }
    if (plan instanceof SetTableLocation set && set.partitionSpec().isDefined()) {
      return running(plan, () -> partitions.setLocation(set.partitionSpec().get(), set.location()));
    }
    if (plan instanceof SetTableLocation) {
      throw table.refusal(
          "SET LOCATION would not make it read that folder",
          "Use INSERT OVERWRITE with the folder's rows.");
    }
    if (plan instanceof RenamePartitions) {
      throw table.refusal(
          "its partitions have no names to change", "Use UPDATE … SET key = new WHERE key = old.");
    }
    if (plan instanceof SetTableSerDeProperties) {
      throw table.refusal(
          "it has no SerDe",
          "Use ALTER TABLE … SET TBLPROPERTIES with Iceberg's write.* properties.");
    }
    if (plan instanceof DescribeRelation describe && describe.partitionSpec().nonEmpty()) {
      throw table.refusal(
          "its partitions have no folders to describe",
          "Use SELECT * FROM %s.partitions.".formatted(table.name()));
    }
    return Optional.empty();
  }

  private static Optional<LogicalPlan> running(LogicalPlan plan, Command.Action action) {
    return Optional.of(new Command(plan.nodeName(), action));
  }

  private static List<UnresolvedPartitionSpec> specs(Seq<PartitionSpec> specs) {
    return Scala.list(specs).stream().map(UnresolvedPartitionSpec.class::cast).toList();
  }

  private static scala.collection.Map<String, String> spec(PartitionSpec spec) {
    return ((UnresolvedPartitionSpec) spec).spec();
  }
}
