package dev.calve.core.schema;

import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Every key of a definition is obeyed, known not to affect reading, or unknown. The lists come from
 * the readers' sources (Hive 2.3 and 4.0, Spark 3.5, Trino 434) and from Athena's guide.
 */
public final class ReaderSettings {
  public static final String COLLECTION_DELIMITER = "collection.delim";

  /** How Hive 2 spells it. */
  public static final String OLD_COLLECTION_DELIMITER = "colelction.delim";

  public static final String HEADER_LINES = "skip.header.line.count";
  public static final String FOOTER_LINES = "skip.footer.line.count";
  public static final String ENCODING = "serialization.encoding";
  public static final String PARQUET_BY_POSITION = "parquet.column.index.access";
  public static final String ORC_BY_POSITION = "orc.force.positional.evolution";
  public static final String ATHENA_ORC_BY_POSITION = "orc.column.index.access";

  /** Hive takes these from the table alone, and other engines from the partition. */
  private static final List<String> OF_THE_TABLE =
      List.of(
          HEADER_LINES,
          FOOTER_LINES,
          PARQUET_BY_POSITION,
          ORC_BY_POSITION,
          ATHENA_ORC_BY_POSITION,
          "textinputformat.record.delimiter");

  /** A SerDe that does not read one of these ignores it, in every engine. */
  private static final Set<String> OBEYED =
      words(
          String.join(" ", OF_THE_TABLE)
              + " "
              + """
          field.delim collection.delim colelction.delim mapkey.delim escape.delim
          serialization.format serialization.null.format serialization.encoding
          serialization.last.column.takes.rest timestamp.formats
          hive.serialization.extend.nesting.levels hive.serialization.extend.additional.nesting.levels
          separatorChar quoteChar escapeChar input.regex input.regex.case.insensitive
          avro.schema.literal avro.schema.url
          """);

  /** Settings of writers, and what crawlers and engines note for themselves. */
  private static final Pattern HARMLESS =
      anyOf(
          """
          line\\.delim quote\\.delim serialization\\.(lib|ddl|escape\\.crlf) output\\.format\\.string
          ignore\\.malformed\\.json
          avro\\.schema\\.(name|namespace|doc) avro\\.(output\\.codec|compress.*|codec|mapred\\..*)
          parquet\\.(compress.*|block\\..*|page\\..*|dictionary\\..*|enable\\..*|writer\\..*|bloom\\..*)
          parquet\\.(statistics\\..*|columnindex\\..*|memory\\..*|summary\\..*|validation|filter\\..*)
          orc\\.(compress.*|stripe\\..*|row\\.(index|batch)\\..*|create\\.index|bloom\\.filter\\..*)
          orc\\.(block\\..*|buffer\\..*|dictionary\\..*|encoding\\..*|write\\..*|memory\\..*|column\\.encoding\\..*)
          (hive\\.exec|mapred|mapreduce)\\.(.*\\.)?(compress|output).* write\\..*
          path paths mergeSchema compression comment external transient_lastDdlTime last_modified_.*
          classification compressionType typeOfData has_encrypted_data delimiter areColumnsQuoted
          columnsOrdered useGlueParquetWriter
          """);

  /** Table and partition properties that begin like this are a reader's, and not a user's label. */
  private static final Pattern OF_ANY_READER =
      anyOf(
          "serialization\\..* skip\\.(header|footer).* columns(\\.types)? mapred(uce)?\\.input\\..* hive\\.input\\.format");

  private static final Map<SourceFormat, Pattern> OF_ONE_READER =
      Map.of(
          SourceFormat.PARQUET, anyOf("(hive\\.)?parquet\\..*"),
          SourceFormat.ORC, anyOf("(hive\\.)?orc\\..*"),
          SourceFormat.AVRO, anyOf("(hive\\.)?avro\\..*"),
          SourceFormat.SERDE,
              anyOf(
                  """
                  .*\\.delim (separator|quote|escape)Char skip\\..* input\\.regex.* timestamp\\.format.*
                  textinputformat\\..* io\\.compression\\..* json\\..* text\\.(ignore|null)\\..*
                  hive\\.(serialization|lazysimple)\\..* column\\.name\\.delimiter
                  """));

  /** Spark's own reader gets them all. A format ignores the options of the others. */
  private static final Set<String> SPARK_OPTIONS =
      words(
          """
          path compression codec mergeSchema maxRecordsPerFile partitionOverwriteMode overwriteSchema
          __partition_columns serialization.format ignoreCorruptFiles ignoreMissingFiles
          pathGlobFilter recursiveFileLookup timeZone datetimeRebaseMode int96RebaseMode
          orc.force.positional.evolution
          header inferSchema ignoreLeadingWhiteSpace ignoreTrailingWhiteSpace preferDate escapeQuotes
          quoteAll enforceSchema quote escape comment maxColumns maxCharsPerColumn mode locale
          charToEscapeQuoteEscaping dateFormat timestampFormat timestampNTZFormat multiLine
          enableDateTimeParsingFallback samplingRatio emptyValue lineSep inputBufferSize nullValue
          columnNameOfCorruptRecord nanValue positiveInf negativeInf unescapedQuoteHandling encoding
          charset sep delimiter columnPruning wholetext
          primitivesAsString prefersDecimal allowComments allowUnquotedFieldNames allowSingleQuotes
          allowNumericLeadingZeros allowNonNumericNumbers allowBackslashEscapingAnyCharacter
          allowUnquotedControlChars dropFieldIfAllNull ignoreNullFields pretty inferTimestamp
          writeNonAsciiCharacterAsCodePoint
          recordName recordNamespace avroSchema avroSchemaUrl positionalFieldMatching
          enableStableIdentifiersForUnionType
          """
              .toLowerCase(Locale.ROOT));

  /** Column metadata in Spark's own namespace that is obeyed, or that only its planner uses. */
  private static final Pattern SPARK_METADATA =
      anyOf(
          """
          __CHAR_VARCHAR_TYPE_STRING __autoGeneratedAlias __dataset_id __col_position __is_duplicate
          __(file_source_.*|metadata_col|supports_qualified_star|qualified_access_only)
          spark\\.(watermarkDelayMs|timeWindow|sessionWindow)
          """);

  /** Any other SerDe runs from the user's own jar, and is given all its parameters. */
  private static final Pattern BUILT_IN_SERDE =
      anyOf(
          "org\\.apache\\.(hadoop\\.hive\\.(serde2|ql)|hive\\.hcatalog)\\..* parquet\\.hive\\..*");

  /** The input formats that take every visible file, and all its rows. */
  private static final Pattern PLAIN_INPUT_FORMAT =
      anyOf(
          """
          (org\\.apache\\.hadoop\\..*\\.)?(MapredParquet|Orc|AvroContainer|Text|SequenceFile|File)InputFormat
          parquet\\.hive\\..*InputFormat
          """);

  private ReaderSettings() {}

  /** The keys of the SerDe tables' settings that calve follows. */
  public static Set<String> obeyed() {
    return OBEYED;
  }

  /** Names what is unknown in a table's own definition. */
  public static List<String> unknown(Source source) {
    HiveTable table = source.table();
    if (source.provider() == null) {
      return unknown(source, table.layout(), table.properties());
    }
    List<String> unknown = new ArrayList<>();
    new TreeMap<>(table.layout().serdeProperties())
        .forEach(
            (key, value) -> {
              if (!knownToSpark(source, key.toLowerCase(Locale.ROOT), value)) {
                unknown.add("the option " + key);
              }
            });
    SparkSchema.metadata(table.properties())
        .forEach(
            (column, metadata) ->
                metadata.keySet().stream()
                    .filter(key -> key.startsWith("__") || key.startsWith("spark."))
                    .filter(key -> !SPARK_METADATA.matcher(key).matches())
                    .forEach(
                        key -> unknown.add("the metadata %s of column %s".formatted(key, column))));
    return unknown;
  }

  /** Names what is unknown in a partition, and not already in its table. */
  public static List<String> unknown(Source source, Partition partition) {
    if (source.provider() != null || !source.partitioned()) {
      return List.of();
    }
    List<String> unknown = unknown(source, partition.layout(), partition.properties());
    if (source.formatOf(partition.layout()) != source.format()) {
      unknown.addAll(unknown(source, partition.layout(), source.table().properties()));
    }
    if (!unknown.isEmpty()) {
      unknown.removeAll(unknown(source));
    }
    return unknown.stream().distinct().toList();
  }

  private static boolean knownToSpark(Source source, String key, String value) {
    return switch (key) {
      case "ignoreextension" -> Boolean.parseBoolean(value);
      // It turns the discovery of partitions off, and their values with it.
      case "recursivefilelookup" -> !(Boolean.parseBoolean(value) && source.discoversPartitions());
      default -> SPARK_OPTIONS.contains(key) || HARMLESS.matcher(key).matches();
    };
  }

  private static List<String> unknown(
      Source source, Layout layout, Map<String, String> properties) {
    List<String> unknown = new ArrayList<>();
    SourceFormat format = source.formatOf(layout);
    if (format.referable()
        && !(source.symlinks() && layout.symlinks())
        && !layout.inputFormat().isEmpty()
        && !PLAIN_INPUT_FORMAT.matcher(layout.inputFormat()).matches()) {
      unknown.add("the input format " + layout.inputFormat());
    }
    if (format == SourceFormat.SERDE && !BUILT_IN_SERDE.matcher(layout.serde()).matches()) {
      return unknown;
    }
    layout.serdeProperties().keySet().stream()
        .filter(key -> !known(key))
        .sorted()
        .forEach(key -> unknown.add("the SerDe parameter " + key));
    properties.keySet().stream()
        .filter(
            key ->
                (OF_ANY_READER.matcher(key).matches()
                        || Objects.requireNonNull(OF_ONE_READER.get(format)).matcher(key).matches())
                    && !known(key))
        .sorted()
        .forEach(key -> unknown.add("the property " + key));
    return unknown;
  }

  /** Readers go by the exact letter case, so another spelling of an obeyed key is unknown. */
  private static boolean known(String key) {
    return OBEYED.contains(key) || HARMLESS.matcher(key).matches();
  }

  /**
   * Says where engines would read a partition, or the whole of a table without any, differently.
   */
  public static List<String> disputed(Source source, Partition partition) {
    List<String> disputed = new ArrayList<>();
    if (source.provider() != null) {
      return disputed;
    }
    Layout layout = source.layoutOf(partition);
    for (String key : source.partitioned() ? OF_THE_TABLE : List.<String>of()) {
      String own =
          partition.properties().getOrDefault(key, partition.layout().serdeProperties().get(key));
      if (own != null && !meaning(own).equals(meaning(source.setting(key).orElse("")))) {
        disputed.add("its %s is not the table's, and Hive goes by the table's".formatted(key));
      }
    }
    if (source.formatOf(layout) != SourceFormat.SERDE) {
      return disputed;
    }
    Map<String, String> all = new HashMap<>(source.table().layout().serdeProperties());
    all.putAll(source.table().properties());
    all.putAll(source.partitioned() ? layout.serdeProperties() : Map.of());
    String delimiter = all.get(COLLECTION_DELIMITER);
    if (delimiter != null
        && !delimiter.equals(all.getOrDefault(OLD_COLLECTION_DELIMITER, delimiter))) {
      disputed.add(
          "Hive 2 splits collections by %s, and Hive 3 by %s"
              .formatted(OLD_COLLECTION_DELIMITER, COLLECTION_DELIMITER));
    }
    if (layout.serde().matches("org\\.apache\\..*(OpenCSVSerde|RegexSerDe)")
        && !all.getOrDefault(ENCODING, "UTF-8").matches("(?i)utf-?8")) {
      disputed.add(
          "Hive 4 obeys %s for its SerDe, and Hive 2 and Spark do not".formatted(ENCODING));
    }
    return disputed;
  }

  private static String meaning(String value) {
    return value.strip().matches("(?i)0|false") ? "" : value.toLowerCase(Locale.ROOT);
  }

  private static Set<String> words(String text) {
    return Set.copyOf(List.of(text.strip().split("\\s+")));
  }

  private static Pattern anyOf(String patterns) {
    return Pattern.compile("(?i)" + patterns.strip().replaceAll("\\s+", "|"));
  }
}
