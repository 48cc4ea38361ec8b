package dev.calve.engine.views;

import dev.calve.core.schema.SparkSchema;
import dev.calve.core.table.Column;
import dev.calve.core.table.View;
import dev.calve.engine.record.RecordLocation;
import dev.calve.storage.Storage;
import dev.calve.storage.source.Documents;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A view's old definition and its mends, as a table's record keeps them. The view names the latest
 * such file, in whichever table's record that lies, so that its tables can go back in any order.
 *
 * @param mends by the record of the table that needs each
 * @param depth how many views lie between it and the table
 */
record MendedView(View original, Map<String, Mend> mends, int depth) {
  private static final String PROPERTY = "calve.mended";
  private static final String FOLDER = "/views/";

  static String folder(RecordLocation record) {
    return record.records() + "/views";
  }

  /** A view with no mends, unless it names a file by which it is exactly what it is. */
  static MendedView of(Storage storage, View view) {
    return Optional.ofNullable(view.entry().properties().get(PROPERTY))
        .filter(file -> file.contains(FOLDER) && storage.stat(file).isPresent())
        .map(file -> Documents.read(storage, file, MendedView.class))
        // Its owner may have given it another query, and Spark then keeps its properties.
        .filter(recorded -> sameDefinition(recorded.definition(), view))
        .orElseGet(() -> new MendedView(view, Map.of(), 0));
  }

  private static boolean sameDefinition(View one, View other) {
    return one.expandedText().equals(other.expandedText())
        && one.originalText().equals(other.originalText())
        && types(one).equals(types(other));
  }

  private static List<String> types(View view) {
    return view.entry().layout().columns().stream().map(Column::type).toList();
  }

  /** The same with one table's mend, or without it. */
  MendedView with(RecordLocation record, @Nullable Mend mend, int level) {
    Map<String, Mend> all = new TreeMap<>(mends);
    all.compute(record.records(), (key, old) -> mend);
    return new MendedView(original, all, level);
  }

  boolean has(RecordLocation record) {
    return mends.containsKey(record.records());
  }

  /**
   * Writes this into a record, and returns what the view must become. Its other properties stay.
   */
  View save(Storage storage, RecordLocation record, View current) {
    View wanted = definition();
    Map<String, String> properties =
        SparkSchema.copy(wanted.entry().properties(), current.entry().properties());
    properties.remove(PROPERTY);
    if (IcebergViews.isOne(current)) {
      properties.putAll(IcebergViews.withQuery(storage, current, wanted.expandedText()));
    }
    if (!mends.isEmpty()) {
      String file = folder(record) + "/" + UUID.randomUUID() + ".json";
      Documents.write(storage, file, this);
      properties.put(PROPERTY, file);
    }
    return new View(
        current.entry().withColumns(wanted.entry().layout().columns()).withProperties(properties),
        wanted.originalText(),
        wanted.expandedText(),
        current.created());
  }

  private View definition() {
    return Mend.apply(new ParsedView(original), mends.values());
  }
}
