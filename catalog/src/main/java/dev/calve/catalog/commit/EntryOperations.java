package dev.calve.catalog.commit;

import dev.calve.catalog.api.Catalog;
import dev.calve.catalog.api.Entry;
import dev.calve.core.CalveException;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.TableName;
import java.util.Map;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Iceberg's view of one entry, on either catalog. */
public final class EntryOperations extends BaseMetastoreTableOperations {
  private static final int READ_RETRIES = 2;

  /** Moves the entry from one metadata file to the next, guarded by the first. */
  public interface Committer {
    void commit(TableMetadata base, TableMetadata next, String location);
  }

  private final Catalog catalog;
  private final TableName name;
  private final FileIO io;
  private final Committer committer;
  private volatile @Nullable HiveTable seen;

  /**
   * @param seen an entry that was just read, which the first refresh takes
   */
  public EntryOperations(
      Catalog catalog, TableName name, @Nullable HiveTable seen, FileIO io, Committer committer) {
    this.catalog = catalog;
    this.name = name;
    this.seen = seen;
    this.io = io;
    this.committer = committer;
  }

  @Override
  protected String tableName() {
    return name.toString();
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  protected void doRefresh() {
    HiveTable table = seen != null ? seen : catalog.find(name).map(Entry::table).orElse(null);
    seen = null;
    if (table == null) {
      if (currentMetadataLocation() != null) {
        throw new NoSuchTableException("There is no table %s any more.", name);
      }
      refreshFromMetadataLocation(null);
      return;
    }
    String location = table.properties().get(Pointer.CURRENT);
    if (!table.iceberg() || location == null) {
      throw CalveException.failed("%s is not an Iceberg table.".formatted(name));
    }
    refreshFromMetadataLocation(location, e -> !(e instanceof NotFoundException), READ_RETRIES);
  }

  @Override
  protected void doCommit(@Nullable TableMetadata base, TableMetadata next) {
    String location = writeNewMetadataIfRequired(base == null, next);
    try {
      if (base == null) {
        catalog.register(name, null, TableMetadataParser.read(io, location), Map.of());
      } else {
        committer.commit(base, next, location);
      }
    } catch (CommitFailedException lost) {
      if (!location.equals(next.metadataFileLocation())) {
        io.deleteFile(location);
      }
      throw lost;
    }
  }
}
