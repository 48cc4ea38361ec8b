package dev.calve.jobs.source;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.HiveType.Field;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.jobs.Site;
import dev.calve.jobs.Trouble;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.serde2.Deserializer;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ReflectionUtils;

/** Sets up a layout's SerDe and InputFormat with the properties that Hive would give them. */
public final class SerDes {
  /** Hive 3 moved HCatalog's JSON SerDe into its own package. */
  private static final Map<String, String> OLD_NAMES =
      Map.of("org.apache.hadoop.hive.serde2.JsonSerDe", "org.apache.hive.hcatalog.data.JsonSerDe");

  private SerDes() {}

  /** Refuses a layout whose classes are not at hand. */
  public static void requireClasses(Layout layout) {
    load(layout.serde());
    load(layout.inputFormat());
  }

  /** Whether Hive takes the columns from the SerDe, whatever the catalog lists. */
  public static boolean decidesColumns(Source source, boolean declaredTypesRule) {
    Layout layout = source.table().layout();
    if (source.provider() != null) {
      return false;
    }
    boolean avroSchema =
        source.format() == SourceFormat.AVRO
            && source
                .setting(layout, "avro.schema.literal")
                .or(() -> source.setting(layout, "avro.schema.url"))
                .isPresent();
    return source.columns().isEmpty()
        || avroSchema
        || (!declaredTypesRule && layout.serde().endsWith("OpenCSVSerde"));
  }

  /** The columns that the table's SerDe reports, with the catalog's comments and letter case. */
  public static List<Field> columns(Site site, Source source) throws SerDeException {
    Layout layout = source.table().layout();
    StructObjectInspector row =
        (StructObjectInspector)
            deserializer(new JobConf(site.hadoop()), source, layout).getObjectInspector();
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

  static Deserializer deserializer(JobConf conf, Source source, Layout layout)
      throws SerDeException {
    Deserializer deserializer =
        (Deserializer) ReflectionUtils.newInstance(load(layout.serde()), conf);
    deserializer.initialize(conf, properties(source, layout));
    return deserializer;
  }

  static InputFormat<?, ?> inputFormat(JobConf conf, Layout layout) {
    return (InputFormat<?, ?>) ReflectionUtils.newInstance(load(layout.inputFormat()), conf);
  }

  /** The table's properties, overlaid with the partition's. */
  public static Properties properties(Source source, Layout layout) {
    HiveTable table = source.table();
    Properties properties = new Properties();
    properties.putAll(table.layout().serdeProperties());
    properties.putAll(table.properties());
    if (!layout.equals(table.layout())) {
      properties.putAll(layout.serdeProperties());
      // Avro evolves by reading every file with the table's schema.
      for (String key : List.of("avro.schema.literal", "avro.schema.url")) {
        source.setting(table.layout(), key).ifPresent(value -> properties.put(key, value));
      }
    }
    List<Column> columns =
        layout.columns().isEmpty() || source.formatOf(layout) == SourceFormat.AVRO
            ? table.layout().columns()
            : layout.columns();
    properties.put("name", table.name().toString());
    properties.put("serialization.lib", layout.serde());
    properties.put("columns", columns.stream().map(Column::name).collect(Collectors.joining(",")));
    properties.put(
        "columns.types",
        columns.stream()
            .map(column -> HiveType.parse(column.type()).text())
            .collect(Collectors.joining(":")));
    properties.put("columns.comments", "");
    return properties;
  }

  public static Class<?> load(String name) {
    try {
      return Class.forName(
          OLD_NAMES.getOrDefault(name, name), true, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      String missing =
          e instanceof LinkageError
              ? name + " needs " + e.getMessage() + ", which"
              : name.isEmpty() ? "the class that reads them" : name;
      throw new Trouble(Code.MISSING_SERDE, missing + " is not on the job's class path").refusal();
    }
  }
}
