package dev.calve.engine.record;

import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Options;
import dev.calve.core.schema.Source;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.core.table.TableName;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** The folder beside a table in which calve writes. */
public record RecordLocation(String folder) {
  private static final String RECORDS = "/records";
  private static final String ROLLBACK = "/rollback-";

  /** Empty for an entry that has no folder, or no room beside it. */
  public static Optional<RecordLocation> of(HiveTable table, Options options) {
    String record = table.properties().get(CalveProperties.RECORD);
    if (table.iceberg()) {
      return Optional.ofNullable(record)
          .filter(folder -> folder.endsWith(RECORDS))
          .map(
              folder ->
                  new RecordLocation(folder.substring(0, folder.length() - RECORDS.length())));
    }
    String location = Source.of(table).location();
    String own = "/" + folderName(table.name());
    if (location.contains(own + ROLLBACK)) {
      return Optional.of(
          new RecordLocation(
              location.substring(0, location.indexOf(own + ROLLBACK) + own.length())));
    }
    if (options.root() != null) {
      return Optional.of(under(options.root(), table.name()));
    }
    return location.isEmpty() || Locations.isRoot(location)
        ? Optional.empty()
        : Optional.of(beside(location, table.name()));
  }

  public static RecordLocation beside(String tableFolder, TableName table) {
    return under(tableFolder + "-calve", table);
  }

  public static RecordLocation under(String root, TableName table) {
    return new RecordLocation(Locations.trimmed(absolute(root)) + "/" + folderName(table));
  }

  private static String absolute(String root) {
    return root.matches("(?s)[a-zA-Z][\\w+.-]*:/.*")
        ? root
        : "file:" + Path.of(root).toAbsolutePath().normalize();
  }

  /** Glue allows any character in a name, and a folder's name must stay one name. */
  private static String folderName(TableName table) {
    return Pattern.compile("[/\\\\:%?#*]")
        .matcher(table.toString())
        .replaceAll(odd -> "%%%02X".formatted((int) odd.group().charAt(0)));
  }

  /** The Iceberg table's location. */
  public String iceberg() {
    return folder + "/iceberg";
  }

  public String records() {
    return folder + RECORDS;
  }

  /** Written whenever {@code reclaim} deletes, so that no sync takes that for an overwrite. */
  public String reclaimed() {
    return records() + "/reclaimed.json";
  }

  /** Whether the folder is named after this table, which it is not after a rename. */
  public boolean isFor(TableName table) {
    return folder.endsWith("/" + folderName(table));
  }

  /**
   * Where a rollback moves a superseded file: under its path below the table's folder, or else its
   * whole path.
   */
  public String superseded(String id, String tableFolder, String file) {
    String path = Locations.canonical(file);
    return superseded(id)
        + (Locations.within(file, tableFolder) && !Locations.same(file, tableFolder)
            ? path.substring(Locations.canonical(tableFolder).length())
            : "/" + path.replaceFirst("^\\w+:/+", "").replace(':', '_'));
  }

  public String superseded(String id) {
    return folder + "/superseded/" + id;
  }

  /** Where a rollback leaves the new files that a symlink table lists. */
  public String linked(String id) {
    return folder + "/linked/" + id;
  }

  /** Where a rollback's jobs write. */
  public String rollbackStaging(String id) {
    return rollback(id + "-staging");
  }

  /** The path of a location below its rollback folder, as in "/dt=1". */
  public String belowRollback(String location) {
    return Locations.canonical(location)
        .substring(Locations.canonical(folder).length())
        .replaceFirst("^/[^/]*", "");
  }

  /** Where a rollback leaves the partitions that cannot go into their own folders. */
  public String rollback(String id) {
    return folder + ROLLBACK + id;
  }

  public boolean isRollback(String location) {
    return Locations.canonical(location).startsWith(Locations.canonical(folder) + ROLLBACK);
  }

  /**
   * A table keeps the folder that it was first given, so its copies cannot go under another root.
   */
  public Optional<Finding> obstacleToCopying(Options options) {
    String root = options.root();
    return root == null || !options.rewriteAll() || Locations.within(folder, absolute(root))
        ? Optional.empty()
        : Optional.of(
            Finding.blocker(
                Code.UNSAFE_ROOT,
                "calve keeps this table in %s already, so its copies would not go under %s."
                    .formatted(folder, root),
                "Drop its snapshot, or roll it back, and then ask again."));
  }

  /** Whether one side's overwrite, drop or clean-up could delete the other's files. */
  public boolean overlaps(String sourceFolder) {
    return !sourceFolder.isEmpty()
        && (Locations.within(folder, sourceFolder)
            || (Locations.within(sourceFolder, folder) && !isRollback(sourceFolder)));
  }
}
