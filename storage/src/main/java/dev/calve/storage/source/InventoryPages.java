package dev.calve.storage.source;

import dev.calve.core.table.Layout;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An inventory on storage, a page to a file. */
public final class InventoryPages {
  private record Page(List<Layout> layouts, List<Row> files) {}

  private record Row(
      String location,
      long size,
      long modifiedMillis,
      String folder,
      List<String> partition,
      int layout,
      String shape,
      long rows,
      @Nullable String target,
      boolean fresh) {}

  private InventoryPages() {}

  /** Writes a page into a folder, and returns its location. */
  public static String write(Storage storage, String folder, List<InventoryEntry> entries) {
    Numbering<Layout> layouts = new Numbering<>();
    List<Row> rows = new ArrayList<>();
    for (InventoryEntry entry : entries) {
      SourceFile file = entry.file();
      rows.add(
          new Row(
              file.location(),
              file.size(),
              file.modifiedMillis(),
              file.folder(),
              file.partition(),
              layouts.numberOf(file.layout()),
              entry.shape(),
              entry.rows(),
              entry.target(),
              entry.fresh()));
    }
    return Documents.writePage(storage, folder, new Page(layouts.values(), rows));
  }

  public static List<InventoryEntry> read(Storage storage, String location) {
    Page page = Documents.read(storage, location, Page.class);
    return page.files().stream()
        .map(
            row ->
                new InventoryEntry(
                    new SourceFile(
                        row.location(),
                        row.size(),
                        row.modifiedMillis(),
                        row.folder(),
                        row.partition(),
                        page.layouts().get(row.layout())),
                    row.shape(),
                    row.rows(),
                    row.target(),
                    row.fresh()))
        .toList();
  }
}
