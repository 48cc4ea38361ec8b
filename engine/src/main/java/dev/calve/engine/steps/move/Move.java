package dev.calve.engine.steps.move;

import static java.util.Objects.requireNonNull;

import dev.calve.catalog.api.SourceCatalog;
import dev.calve.catalog.commit.Pointer;
import dev.calve.catalog.rest.Handover;
import dev.calve.catalog.rest.RestCatalog;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.request.Options;
import dev.calve.core.request.Request;
import dev.calve.core.table.HiveTable;
import dev.calve.core.table.Locations;
import dev.calve.engine.api.BlockedException;
import dev.calve.engine.evolve.Rewriter;
import dev.calve.engine.observe.ConvertedTable;
import dev.calve.engine.observe.LostConversion;
import dev.calve.engine.observe.Observed;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.CalveProperties;
import dev.calve.engine.record.JournalState;
import dev.calve.engine.record.MigrationRecord;
import dev.calve.engine.steps.CommitGate;
import dev.calve.engine.steps.Outcome;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Hands a converted table to a REST catalog, and leaves its old entry pointing there. */
public record Move(
    SourceCatalog catalog,
    CommitGate gate,
    Handover handover,
    Storage storage,
    Destination destination,
    Rewriter rewriter) {
  /** How often the old entry is read again because a writer has just committed. */
  private static final int TRIES = 20;

  public Outcome run(ConvertedTable table, Request request) {
    Options options = request.options();
    String url = requireNonNull(options.target());
    Optional<String> now = Pointer.target(table.entry().table());
    if (now.isPresent()) {
      if (!now.get().equals(url)) {
        throw BlockedException.by(
            Code.CANNOT_MOVE,
            "The table is in the catalog %s already.".formatted(now.get()),
            "Give that URL, spelled the same. calve moves no table between two REST catalogs.");
      }
      if (!request.dryRun()) {
        note(table.record(), url);
      }
      return Outcome.done("Already in %s: nothing to do.".formatted(url));
    }
    BlockedException.unlessAccepted(
        Stream.concat(
                table.record().location().obstacleToCopying(options).stream(),
                destination.findings(url, table.name(), table.record()).stream())
            .toList(),
        options);
    if (request.dryRun()) {
      return Outcome.done("Would move the table to %s.".formatted(url));
    }
    ConvertedTable copied = options.rewriteAll() ? withOwnFiles(table) : table;
    destination.require(url, table.name(), table.record(), copied.metadata(), options);
    leave(copied, url);
    table.record().journal().moved(url);
    return Outcome.done();
  }

  private ConvertedTable withOwnFiles(ConvertedTable table) {
    List<DataFile> outside = new ArrayList<>();
    table.eachFile(
        storage,
        task -> {
          if (!Locations.within(task.file().location(), table.metadata().location())) {
            outside.add(task.file().copyWithoutStats());
          }
        });
    rewriter.rewrite(table.name(), gate.operations(table.entry().table()), outside);
    return table.reloaded(catalog, storage);
  }

  /** If the catalog refuses the table, it stays in its old one. */
  public void leave(ConvertedTable table, String url) {
    for (int tries = 1; ; tries++) {
      ConvertedTable now = table.reloaded(catalog, storage);
      if (Pointer.target(now.entry().table()).isPresent()) {
        return;
      }
      table.record().journal().requireCurrent();
      gate.check();
      try {
        handover.leave(now.entry(), now.metadata(), url);
        return;
      } catch (RestCatalog.Refusal refused) {
        throw Destination.refused(refused);
      } catch (CommitFailedException overtaken) {
        if (tries == TRIES) {
          throw overtaken;
        }
      }
    }
  }

  public Outcome finish(Observed table, Request request) {
    HiveTable entry = table.entry().table();
    gate.check();
    try {
      if (entry.properties().containsKey(Pointer.IN_TRANSIT)) {
        handover.finish(table.name());
      } else {
        handover.resume(table.name(), lastCommit(table));
      }
    } catch (RestCatalog.Refusal refused) {
      throw Destination.refused(refused);
    }
    note(table.record(), Pointer.target(entry).orElseThrow());
    return new Outcome.Continue(request);
  }

  private String lastCommit(Observed table) {
    Build cutover =
        table
            .record()
            .attempts()
            .named(CalveProperties.CUTOVER, table.entry().table().properties());
    return new LostConversion(storage, table.record(), cutover)
        .lastCommit()
        .map(TableMetadata::metadataFileLocation)
        // Without a commit, it is the file that the swap wrote beside the build's own.
        .or(
            () ->
                storage
                    .children(
                        table.record().attempts().output(cutover.id(), Map.of()).metadataFolder())
                    .stream()
                    .map(StoredFile::location)
                    .filter(
                        file ->
                            file.endsWith(".metadata.json")
                                && TableMetadataParser.read(storage.io(), file)
                                    .properties()
                                    .containsKey(CalveProperties.CUTOVER))
                    .findFirst())
        .orElseThrow(
            () ->
                CalveException.failed(
                    "The metadata of %s was deleted with it.".formatted(table.name())));
  }

  /** A coordinator may have died before it journaled the move. */
  private static void note(MigrationRecord record, String url) {
    JournalState state = record.journal().state();
    if (state.cutover() != null && !url.equals(state.movedTo())) {
      record.journal().moved(url);
    }
  }
}
