package dev.calve.engine.views;

import dev.calve.catalog.commit.Pointer;
import dev.calve.core.CalveException;
import dev.calve.core.table.Locations;
import dev.calve.core.table.View;
import dev.calve.engine.record.CalveProperties;
import dev.calve.storage.Storage;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewRepresentation;
import org.apache.iceberg.view.ViewVersion;

/**
 * The views that Spark makes once it has Iceberg's session catalog. Their entry only repeats the
 * query of a metadata file, and their columns are never narrower than {@code int}.
 */
final class IcebergViews {
  private static final String DIALECT = "spark";

  private IcebergViews() {}

  static boolean isOne(View view) {
    return view.entry().properties().containsKey(Pointer.CURRENT);
  }

  /** Whether its one query is the entry's, in Spark's dialect. */
  static boolean mendable(Storage storage, View view) {
    List<ViewRepresentation> queries;
    try {
      queries = metadata(storage, view).currentVersion().representations();
    } catch (NotFoundException | CalveException unreadable) {
      return false;
    }
    return queries.size() == 1
        && queries.get(0) instanceof SQLViewRepresentation query
        && query.dialect().equalsIgnoreCase(DIALECT)
        && query.sql().equals(view.expandedText());
  }

  /** Writes the view's next metadata file, with another query, and returns the entry's pointers. */
  static Map<String, String> withQuery(Storage storage, View view, String sql) {
    ViewMetadata base = metadata(storage, view);
    ViewVersion version =
        ImmutableViewVersion.builder()
            .from(base.currentVersion())
            .timestampMillis(System.currentTimeMillis())
            .representations(
                List.of(ImmutableSQLViewRepresentation.builder().sql(sql).dialect(DIALECT).build()))
            .build();
    String location =
        String.format(
            Locale.ROOT,
            "%s/metadata/%05d-%s.metadata.json",
            Locations.trimmed(base.location()),
            base.history().size(),
            UUID.randomUUID());
    ViewMetadataParser.write(
        ViewMetadata.buildFrom(base).setCurrentVersion(version, base.schema()).build(),
        storage.io().newOutputFile(location));
    return Map.of(
        Pointer.CURRENT,
        location,
        Pointer.PREVIOUS,
        CalveProperties.metadataLocation(view.entry()));
  }

  private static ViewMetadata metadata(Storage storage, View view) {
    return ViewMetadataParser.read(
        storage.io().newInputFile(CalveProperties.metadataLocation(view.entry())));
  }
}
