package dev.calve.storage.source;

import dev.calve.core.table.Layout;
import dev.calve.core.table.Partition;
import dev.calve.storage.Storage;
import java.util.List;
import java.util.Map;

/** Partitions on storage, a page to a file, so that nobody holds them all. */
public final class PartitionPages {
  private record Page(List<Layout> layouts, List<Row> partitions) {}

  private record Row(
      List<String> values, String location, int layout, Map<String, String> properties) {}

  private PartitionPages() {}

  /** Writes a page into a folder, and returns its location. */
  public static String write(Storage storage, String folder, List<Partition> partitions) {
    Numbering<Layout> layouts = new Numbering<>();
    List<Row> rows =
        partitions.stream()
            .map(
                p ->
                    new Row(p.values(), p.location(), layouts.numberOf(p.layout()), p.properties()))
            .toList();
    return Documents.writePage(storage, folder, new Page(layouts.values(), rows));
  }

  public static List<Partition> read(Storage storage, String location) {
    Page page = Documents.read(storage, location, Page.class);
    return page.partitions().stream()
        .map(
            row ->
                new Partition(
                    row.values(),
                    row.location(),
                    page.layouts().get(row.layout()),
                    row.properties()))
        .toList();
  }
}
