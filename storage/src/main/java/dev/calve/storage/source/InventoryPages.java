package dev.calve.storage.source;

import static java.util.Objects.requireNonNull;

import dev.calve.core.table.Layout;
import dev.calve.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An inventory on storage, a page to a file. */
public final class InventoryPages {
  private record Page(
      List<Layout> layouts, @Nullable List<List<AcidRows.Part>> parts, List<Row> files) {}

  /** {@link AcidRows}, whose lists of files are numbered, since many files share each. */
  private record Acid(List<Long> skipped, int deletes, int before, long writeId, int bucket) {}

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
      boolean fresh,
      @Nullable Integer repeat,
      @Nullable Acid acid) {}

  private InventoryPages() {}

  /** Writes a page into a folder, and returns its location. */
  public static String write(Storage storage, String folder, List<InventoryEntry> entries) {
    Numbering<Layout> layouts = new Numbering<>();
    Numbering<List<AcidRows.Part>> parts = new Numbering<>();
    List<Row> rows = new ArrayList<>();
    for (InventoryEntry entry : entries) {
      SourceFile file = entry.file();
      AcidRows acid = file.acid();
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
              entry.fresh(),
              file.repeat() == 0 ? null : file.repeat(),
              acid == null
                  ? null
                  : new Acid(
                      acid.skipped(),
                      parts.numberOf(acid.deletes()),
                      parts.numberOf(acid.before()),
                      acid.writeId(),
                      acid.bucket())));
    }
    return Documents.writePage(storage, folder, new Page(layouts.values(), parts.values(), rows));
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
                        page.layouts().get(row.layout()),
                        Objects.requireNonNullElse(row.repeat(), 0),
                        acid(page, row.acid())),
                    row.shape(),
                    row.rows(),
                    row.target(),
                    row.fresh()))
        .toList();
  }

  private static @Nullable AcidRows acid(Page page, @Nullable Acid stored) {
    if (stored == null) {
      return null;
    }
    List<List<AcidRows.Part>> parts = requireNonNull(page.parts());
    return new AcidRows(
        stored.skipped(),
        parts.get(stored.deletes()),
        parts.get(stored.before()),
        stored.writeId(),
        stored.bucket());
  }
}
