package dev.calve.core.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.Column;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Layout;
import dev.calve.core.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReaderSettingsTest {
  private static final Map<String, String> SERDES =
      Map.of(
          "text", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
          "csv", "org.apache.hadoop.hive.serde2.OpenCSVSerde",
          "json", "org.apache.hive.hcatalog.data.JsonSerDe",
          "parquet", "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
          "orc", "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
          "avro", "org.apache.hadoop.hive.serde2.avro.AvroSerDe",
          "custom", "com.example.LogSerDe");

  private static Map<String, String> settings(String text) {
    Map<String, String> settings = new HashMap<>();
    for (String setting : text == null ? new String[0] : text.split(" +", -1)) {
      String[] parts = setting.split("=", 2);
      settings.put(parts[0], parts.length == 1 ? "1" : parts[1]);
    }
    return settings;
  }

  private static Source table(String format, String parameters, String properties) {
    Layout layout =
        new Layout(
            List.of(new Column("a", "int", null)),
            "",
            "",
            SERDES.get(format),
            settings(parameters),
            List.of());
    return Source.of(
        new HiveTable(
            new TableName("db", "t"),
            "EXTERNAL_TABLE",
            false,
            null,
            "s3://b/t",
            layout,
            List.of(),
            settings(properties)));
  }

  /** The keys that Glue's crawlers, Athena, Hive, Impala, Trino, Spark and their users write. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          json | paths | CRAWL_RUN_ID CrawlerSchemaDeserializerVersion CrawlerSchemaSerializerVersion UPDATED_BY_CRAWLER averageRecordSize classification compressionType objectCount recordCount sizeKey typeOfData
          text | field.delim | areColumnsQuoted columnsOrdered delimiter skip.header.line.count exclusions partition_filtering.enabled grokPattern
          text | field.delim line.delim escape.delim serialization.format | has_encrypted_data write.compression serialization.null.format
          csv | separatorChar quoteChar escapeChar serialization.format | classification useGlueParquetWriter
          parquet | serialization.format parquet.compression | parquet.compress parquet.block.size parquet.enable.dictionary auto.purge presto_query_id trino_version
          parquet | path mergeSchema | STATS_GENERATED_VIA_STATS_TASK impala.lastComputeStatsTime impala.events.catalogVersion OBJCAPABILITIES numFilesErasureCoded
          orc | serialization.format | orc.compress orc.compress.size orc.stripe.size orc.row.index.stride orc.create.index orc.bloom.filter.columns orc.bloom.filter.fpp bucketing_version
          orc | | hive.exec.compress.output mapred.output.compression.codec discover.partitions TRANSLATED_TO_EXTERNAL external.table.purge last_modified_by
          avro | avro.schema.literal | avro.schema.url avro.output.codec spark.sql.create.version spark.sql.statistics.numRows
          text | | owner.team io.example.tier input.source hive.owner text.note orc.something pii
          parquet | path header overwriteSchema maxRecordsPerFile __partition_columns parquet.block.size | spark.sql.sources.provider=parquet
          text | path MULTILINE inferSchema nullvalue | spark.sql.sources.provider=csv
          custom | anything | skip.header.line.count
          """)
  void whatIsRoutinelyWrittenIsKnown(String format, String parameters, String properties) {
    Source source = table(format, parameters, properties);

    assertThat(DefinitionChecks.of(source)).isEmpty();
    assertThat(ReaderSettings.disputed(source, source.whole())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text | made.up | | the SerDe parameter made.up
          csv | separatorchar | | the SerDe parameter separatorchar
          json | mapping.a | | the SerDe parameter mapping.a
          text | | hive.serialization.decode.binary.as.base64 | the property hive.serialization.decode.binary.as.base64
          text | | Serialization.Null.Format | the property Serialization.Null.Format
          json | | json.binary.format | the property json.binary.format
          orc | | orc.force.positional.evolution.level | the property orc.force.positional.evolution.level
          parquet | | parquet.crypto.factory.class | the property parquet.crypto.factory.class
          avro | | avro.schema.retriever | the property avro.schema.retriever
          parquet | modifiedAfter | spark.sql.sources.provider=parquet | the option modifiedAfter
          avro | ignoreExtension=false | spark.sql.sources.provider=avro | the option ignoreExtension
          orc | | spark.sql.sources.provider=orc spark.sql.sources.schema={"type":"struct","fields":[{"name":"a","type":"integer","metadata":{"__COLLATIONS":{}}}]} | the metadata __COLLATIONS of column a
          """)
  void anythingElseBlocksByNameAndCanBeAccepted(
      String format, String parameters, String properties, String named) {
    List<Finding> findings = DefinitionChecks.of(table(format, parameters, properties));

    assertThat(findings).extracting(Finding::code).containsExactly(Code.UNKNOWN_SETTING);
    assertThat(findings.get(0).message()).contains(named + ".");
    assertThat(Finding.anyBlocks(findings)).isTrue();
    assertThat(Finding.anyBlocks(Finding.accepting(findings, Set.of(Code.UNKNOWN_SETTING))))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource({"text, collection.delim=a colelction.delim=b", "csv, serialization.encoding=GBK"})
  void versionsOfHiveDisagree(String format, String parameters) {
    Source source = table(format, parameters, null);

    assertThat(ReaderSettings.disputed(source, source.whole())).hasSize(1);
  }

  @Test
  void aDefaultForInsertsIsNotCarriedOver() {
    String schema =
        "{\"type\":\"struct\",\"fields\":[{\"name\":\"a\",\"type\":\"integer\",\"metadata\":{\"CURRENT_DEFAULT\":\"7\"}}]}";

    assertThat(
            DefinitionChecks.of(
                table(
                    "orc",
                    null,
                    "spark.sql.sources.provider=orc spark.sql.sources.schema=" + schema)))
        .extracting(Finding::code)
        .containsExactly(Code.DEFAULTS_DROPPED);
  }
}
