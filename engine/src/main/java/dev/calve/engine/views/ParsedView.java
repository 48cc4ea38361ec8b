package dev.calve.engine.views;

import com.fasterxml.jackson.databind.JsonNode;
import dev.calve.core.Json;
import dev.calve.core.schema.HiveType;
import dev.calve.core.schema.Source;
import dev.calve.core.schema.SparkSchema;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A view, whose query is parsed when it is first needed. */
final class ParsedView {
  /** The engine that made a view. Trino's cannot be mended. */
  enum Maker {
    SPARK,
    HIVE,
    TRINO,
    ICEBERG
  }

  private static final Pattern TRINOS =
      Pattern.compile("/\\* Presto (?:Materialized )?View: (\\S+) \\*/");
  private static final String NAMESPACE = "view.catalogAndNamespace.part.";

  private final View view;
  private final Maker maker;
  private final String text;
  private final String database;
  private final List<String> trinoTypes = new ArrayList<>();
  private @Nullable ViewQuery query;

  ParsedView(View view) {
    this.view = view;
    Map<String, String> properties = view.entry().properties();
    String own = view.name().database();
    Matcher encoded = TRINOS.matcher(view.originalText());
    if (encoded.matches()) {
      JsonNode definition = decode(encoded.group(1));
      maker = Maker.TRINO;
      text = definition.path("originalSql").asText("");
      database = definition.path("schema").asText(own);
      definition.path("columns").forEach(column -> trinoTypes.add(column.path("type").asText()));
    } else {
      maker =
          IcebergViews.isOne(view)
              ? Maker.ICEBERG
              : properties.containsKey("view.query.out.numCols") ? Maker.SPARK : Maker.HIVE;
      text = view.expandedText().isBlank() ? view.originalText() : view.expandedText();
      // The empty name is no database's, as the view's tables then lie in another catalog.
      database =
          properties.getOrDefault(NAMESPACE + 0, "spark_catalog").equals("spark_catalog")
              ? properties.getOrDefault(
                  NAMESPACE + 1, properties.getOrDefault("view.default.database", own))
              : "";
    }
  }

  private static JsonNode decode(String base64) {
    try {
      return Json.read(Base64.getDecoder().decode(base64), JsonNode.class);
    } catch (IllegalArgumentException | UncheckedIOException damaged) {
      // Trino cannot read it either, so it depends on nothing.
      return Json.mapper().createObjectNode();
    }
  }

  View view() {
    return view;
  }

  TableName name() {
    return view.name();
  }

  Maker maker() {
    return maker;
  }

  String text() {
    return text;
  }

  /** The types that a view of Trino's declares for its columns. */
  List<String> trinoTypes() {
    return trinoTypes;
  }

  /** The columns of any other view, as Spark reads them. */
  List<HiveType.Field> columns() {
    Source source = Source.of(view.entry());
    List<HiveType.Field> sparks = SparkSchema.columns(view.entry().properties());
    return sparks.isEmpty()
        ? Stream.concat(source.columns().stream(), source.partitionColumns().stream()).toList()
        : sparks;
  }

  synchronized ViewQuery query() {
    if (query == null) {
      query = QueryParser.parse(text, database, maker == Maker.TRINO);
    }
    return query;
  }
}
