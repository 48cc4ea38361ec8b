package dev.calve.extension.table;

import static java.util.Objects.requireNonNull;

import dev.calve.extension.version.ThisSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * An Iceberg table that calve converted, for the length of one statement.
 *
 * @param cutover the build with which it became Iceberg
 */
public record ConvertedTable(
    SparkSession spark,
    CatalogPlugin catalog,
    Identifier identifier,
    SparkTable sparkTable,
    Build cutover,
    Keys keys) {
  static final String CUTOVER = "calve.cutover";
  private static final String RECORD = "calve.record";

  /** The types that Spark may see as others after a conversion. */
  private static final Pattern RETYPED = Pattern.compile("tinyint|smallint|char|timestamp");

  /** Whether this is a converted table itself, rather than its branch, its past or its metadata. */
  public static boolean is(org.apache.spark.sql.connector.catalog.Table table) {
    return table instanceof SparkTable iceberg
        && iceberg.branch() == null
        && !ThisSpark.travels(iceberg)
        && iceberg.table() instanceof BaseTable base
        && base.properties().containsKey(RECORD)
        && base.properties().containsKey(CUTOVER);
  }

  /** Empty for any other table, and for one that is named through a catalog of Iceberg's own. */
  public static Optional<ConvertedTable> of(
      SparkSession spark,
      CatalogPlugin catalog,
      Identifier identifier,
      org.apache.spark.sql.connector.catalog.Table table) {
    if (!CatalogV2Util.isSessionCatalog(catalog) || !is(table)) {
      return Optional.empty();
    }
    Table iceberg = ((SparkTable) table).table();
    Map<String, String> properties = iceberg.properties();
    Build cutover =
        Build.read(
            iceberg.io(),
            requireNonNull(properties.get(RECORD)),
            requireNonNull(properties.get(CUTOVER)));
    List<Build.HiveColumn> columns = cutover.plan().columns();
    if (cutover.capture().entry().table().beyondSpark()
        || columns.stream().anyMatch(column -> column.hiveType().contains("uniontype<"))) {
      return Optional.empty();
    }
    int count = cutover.capture().entry().table().keyCount();
    List<Types.NestedField> keys =
        columns.subList(columns.size() - count, columns.size()).stream()
            .flatMap(key -> successor(iceberg, key.name()).stream())
            .toList();
    // No job that was written for Hive can mean a table that has lost one of its keys.
    return keys.size() < count
        ? Optional.empty()
        : Optional.of(
            new ConvertedTable(
                spark, catalog, identifier, (SparkTable) table, cutover, new Keys(keys)));
  }

  /** The converted table that has a name in the session's catalog, if one does. */
  public static Optional<ConvertedTable> named(SparkSession spark, Identifier identifier) {
    CatalogPlugin catalog = spark.sessionState().catalogManager().v2SessionCatalog();
    try {
      return of(spark, catalog, identifier, ((TableCatalog) catalog).loadTable(identifier));
    } catch (NoSuchTableException absent) {
      return Optional.empty();
    }
  }

  /** The column that a Hive column has become, through any renames. */
  private static Optional<Types.NestedField> successor(Table table, String name) {
    return original(table, name)
        .map(field -> table.schema().asStruct().field(field.fieldId()))
        .or(() -> Optional.ofNullable(table.schema().asStruct().caseInsensitiveField(name)));
  }

  private static Optional<Types.NestedField> original(Table table, String name) {
    return new TreeMap<>(table.schemas())
        .values().stream()
            .flatMap(schema -> Stream.ofNullable(schema.asStruct().caseInsensitiveField(name)))
            .findFirst();
  }

  public BaseTable iceberg() {
    return (BaseTable) sparkTable.table();
  }

  public HiveDefinition hive() {
    return cutover.capture().entry().table();
  }

  public String name() {
    return identifier.toString();
  }

  /** The folder of the migration record. */
  public String records() {
    return requireNonNull(iceberg().properties().get(RECORD));
  }

  /** The folder beside the table in which calve writes. */
  public Path recordFolder() {
    return new Path(records()).getParent();
  }

  /** The last build that the table had taken in at a commit. */
  public Build build(TableMetadata commit) {
    String id = commit.property("calve.build", cutover.id());
    return id.equals(cutover.id()) ? cutover : Build.read(iceberg().io(), records(), id);
  }

  public static boolean finalized(TableMetadata commit) {
    return commit.properties().containsKey("calve.finalized");
  }

  public DataSourceV2Relation relation() {
    return ThisSpark.relation(sparkTable, catalog, identifier);
  }

  /** All columns as Hive orders them, with Hive's types where they have not changed since. */
  public StructType hiveSchema() {
    Map<String, String> declared = new HashMap<>();
    for (Build.HiveColumn column : cutover.plan().columns()) {
      original(iceberg(), column.name())
          .filter(then -> then.type().equals(iceberg().schema().findType(then.fieldId())))
          .ifPresent(
              then ->
                  declared.put(
                      iceberg().schema().findColumnName(then.fieldId()), column.hiveType()));
    }
    List<String> last = keys.names();
    return new StructType(
        Stream.of(sparkTable.schema().fields())
            .sorted(Comparator.comparingInt(column -> last.indexOf(column.name())))
            .map(column -> asInHive(column, declared.getOrDefault(column.name(), "")))
            .toArray(StructField[]::new));
  }

  private static StructField asInHive(StructField column, String declared) {
    if (!RETYPED.matcher(declared).find()) {
      return column;
    }
    DataType type =
        DataType.fromDDL(declared.replace("timestamp with local time zone", "timestamp"));
    return new StructField(
        column.name(), spelled(type, column.dataType()), true, column.metadata());
  }

  /** Hive's type with Iceberg's field names, which keep their letter case. */
  private static DataType spelled(DataType hives, DataType icebergs) {
    if (hives instanceof StructType struct && icebergs instanceof StructType named) {
      return new StructType(
          IntStream.range(0, struct.size())
              .mapToObj(
                  i -> {
                    StructField field = named.fields()[i];
                    DataType type = spelled(struct.fields()[i].dataType(), field.dataType());
                    return new StructField(field.name(), type, true, field.metadata());
                  })
              .toArray(StructField[]::new));
    }
    if (hives instanceof ArrayType list && icebergs instanceof ArrayType named) {
      return new ArrayType(spelled(list.elementType(), named.elementType()), true);
    }
    if (hives instanceof MapType map && icebergs instanceof MapType named) {
      return new MapType(
          spelled(map.keyType(), named.keyType()),
          spelled(map.valueType(), named.valueType()),
          true);
    }
    return hives;
  }

  /** The first of Hive's columns that has since been dropped or renamed. */
  public Optional<String> lostColumn() {
    return cutover.plan().columns().stream()
        .map(Build.HiveColumn::name)
        .filter(
            name ->
                original(iceberg(), name)
                    .map(then -> iceberg().schema().findColumnName(then.fieldId()))
                    .filter(name::equalsIgnoreCase)
                    .isEmpty())
        .findFirst();
  }

  public FileSystem fileSystem(Path path) {
    try {
      return path.getFileSystem(spark.sessionState().newHadoopConf());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Moves a file or a folder, to another file system if need be. */
  public void move(Path from, Path to) throws IOException {
    FileSystem source = fileSystem(from);
    FileSystem target = fileSystem(to);
    target.mkdirs(to.getParent());
    if (!(source.getUri().equals(target.getUri())
        ? source.rename(from, to)
        : FileUtil.copy(source, from, target, to, true, source.getConf()))) {
      throw new IOException("Cannot move %s to %s.".formatted(from, to));
    }
  }

  /** The failure of a statement that cannot do what it did in Hive. */
  public UnsupportedOperationException refusal(String why, String instead) {
    return new UnsupportedOperationException(
        "calve converted %s to Iceberg, and %s. Nothing was changed. %s"
            .formatted(name(), why, instead));
  }
}
