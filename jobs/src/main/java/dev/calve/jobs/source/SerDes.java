package dev.calve.jobs.source;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.table.Column;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.runtime.WorkerEnvironment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.MetaStoreUtils;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.Deserializer;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ReflectionUtils;

/** Sets up a layout's SerDe and InputFormat with the properties that Hive would give them. */
public final class SerDes {
  /** What calve reads with, for classes that Spark lacks or that would garble a row. */
  private static final Map<String, String> STAND_INS =
      Map.of(
          "org.apache.hadoop.hive.serde2.JsonSerDe",
          HiveJson.class.getName(),
          "org.apache.hive.hcatalog.data.JsonSerDe",
          HiveJson.class.getName(),
          OpenXJson.STANDS_FOR,
          OpenXJson.class.getName(),
          CloudTrailRecords.STANDS_FOR,
          CloudTrailRecords.class.getName());

  private static final List<String> AVRO_SCHEMA = List.of("avro.schema.literal", "avro.schema.url");

  private SerDes() {}

  /**
   * Athena converts this SerDe's strings to the declared types. Hive and Spark show the strings.
   */
  static boolean typedByAthena(Layout layout, boolean readByAthena) {
    return readByAthena && layout.serde().endsWith("OpenCSVSerde");
  }

  /** Refuses a layout whose classes are not at hand. */
  public static void requireClasses(Layout layout) {
    load(layout.serde());
    load(layout.inputFormat());
  }

  /** Whether Hive takes the columns from the SerDe, whatever the catalog lists. */
  public static boolean decidesColumns(Source source, boolean readByAthena) {
    Layout layout = source.table().layout();
    if (source.provider() != null) {
      return false;
    }
    boolean avroSchema =
        source.format() == SourceFormat.AVRO
            && AVRO_SCHEMA.stream().anyMatch(key -> source.setting(key).isPresent());
    return source.columns().isEmpty()
        || avroSchema
        || (!readByAthena && layout.serde().endsWith("OpenCSVSerde"));
  }

  /** The columns that the table's SerDe reports, with the catalog's comments and letter case. */
  public static List<Field> columns(WorkerEnvironment environment, Source source)
      throws SerDeException {
    StructObjectInspector row =
        (StructObjectInspector)
            tableDeserializer(new JobConf(environment.hadoop()), source).getObjectInspector();
    List<Field> columns = new ArrayList<>();
    for (org.apache.hadoop.hive.serde2.objectinspector.StructField field :
        row.getAllStructFieldRefs()) {
      Optional<Field> listed =
          source.columns().stream()
              .filter(column -> column.name().equalsIgnoreCase(field.getFieldName()))
              .findFirst();
      HiveType type = HiveType.parse(field.getFieldObjectInspector().getTypeName());
      if (source.partitionColumns().stream()
          .noneMatch(key -> key.name().equalsIgnoreCase(field.getFieldName()))) {
        columns.add(
            new Field(
                listed.map(Field::name).orElse(field.getFieldName()),
                type,
                listed.map(Field::comment).orElse(null)));
      }
    }
    return columns;
  }

  public static Deserializer deserializer(JobConf conf, Source source, Layout layout)
      throws SerDeException {
    return initialized(conf, layout, properties(source, layout));
  }

  static Deserializer tableDeserializer(JobConf conf, Source source) throws SerDeException {
    return initialized(conf, source.table().layout(), tableProperties(source));
  }

  private static Deserializer initialized(JobConf conf, Layout layout, Properties properties)
      throws SerDeException {
    // Avro's SerDe leaves its schema in the configuration.
    JobConf own = new JobConf(conf);
    Deserializer deserializer =
        (Deserializer) ReflectionUtils.newInstance(load(layout.serde()), own);
    deserializer.initialize(own, properties);
    return deserializer;
  }

  /**
   * Hive and Spark copy the table's properties, and no partition's, into the input format's job.
   */
  static JobConf job(Configuration hadoop, Source source) {
    JobConf job = new JobConf(hadoop);
    job.setClassLoader(Thread.currentThread().getContextClassLoader());
    Properties properties = tableProperties(source);
    // The copy would escape the schema's quotes. The SerDe applies the schema anyway.
    AVRO_SCHEMA.forEach(properties::remove);
    TableDesc table = new TableDesc();
    table.setProperties(properties);
    Utilities.copyTableJobPropertiesToConf(table, job);
    return job;
  }

  static InputFormat<?, ?> inputFormat(JobConf conf, Layout layout) {
    return (InputFormat<?, ?>) ReflectionUtils.newInstance(load(layout.inputFormat()), conf);
  }

  /** The table's properties, overlaid with the partition's. */
  public static Properties properties(Source source, Layout layout) {
    Properties table = tableProperties(source);
    if (!source.partitioned()) {
      return table;
    }
    // Avro evolves by reading every file with the table's schema.
    boolean ownColumns =
        !layout.columns().isEmpty() && source.formatOf(layout) != SourceFormat.AVRO;
    Properties properties =
        SerDeUtils.createOverlayedProperties(
            table,
            schema(
                source,
                layout,
                (ownColumns ? layout : source.table().layout()).columns(),
                Map.of()));
    AVRO_SCHEMA.stream()
        .filter(table::containsKey)
        .forEach(key -> properties.put(key, table.get(key)));
    return properties;
  }

  static Properties tableProperties(Source source) {
    Layout layout = source.table().layout();
    return schema(source, layout, layout.columns(), source.table().properties());
  }

  /** Hive's own code makes the properties of a storage descriptor. */
  private static Properties schema(
      Source source, Layout layout, List<Column> columns, Map<String, String> parameters) {
    StorageDescriptor descriptor = new StorageDescriptor();
    descriptor.setCols(
        columns.stream()
            .map(column -> new FieldSchema(column.name(), HiveType.parse(column.type()).text(), ""))
            .toList());
    descriptor.setSerdeInfo(new SerDeInfo("", layout.serde(), layout.serdeProperties()));
    TableName name = source.table().name();
    Properties properties =
        MetaStoreUtils.getSchema(
            descriptor, descriptor, parameters, name.database(), name.table(), List.of());
    // The SerDes that Spark ships are Hive 2's.
    Optional.ofNullable(properties.get(ReaderSettings.COLLECTION_DELIMITER))
        .ifPresent(
            delimiter ->
                properties.putIfAbsent(ReaderSettings.OLD_COLLECTION_DELIMITER, delimiter));
    return properties;
  }

  public static Class<?> load(String name) {
    try {
      return Class.forName(
          STAND_INS.getOrDefault(name, name), true, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      String missing =
          e instanceof LinkageError
              ? name + " needs " + e.getMessage() + ", which"
              : name.isEmpty() ? "the class that reads them" : name;
      throw new FileProblem(Code.MISSING_SERDE, missing + " is not on the job's class path")
          .rejection();
    }
  }
}
