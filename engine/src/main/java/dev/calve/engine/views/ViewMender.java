package dev.calve.engine.views;

import dev.calve.catalog.api.InPlaceCatalog;
import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.table.TableName;
import dev.calve.core.table.View;
import dev.calve.engine.record.Build;
import dev.calve.engine.record.RecordLocation;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.Documents;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Mends a table's views ahead of its cut-over, and restores them after its rollback. */
public record ViewMender(ViewIndex index, InPlaceCatalog gate, Storage storage) {
  private static final Logger LOG = LoggerFactory.getLogger(ViewMender.class);

  /** How often it starts again because someone else changed a view. */
  private static final int TRIES = 20;

  /**
   * Mends the views that still need it, and returns how many. One that the catalog does not let
   * calve alter is left, and the table's status names it.
   *
   * @param before views that were created later were made for the Iceberg table
   */
  public int mend(TableName table, RecordLocation record, Build build, Instant before) {
    if (!Impact.possible(build.plan())) {
      return 0;
    }
    ViewIndex.Reading reading = index.forChange();
    int mended = 0;
    for (int tries = 1; ; tries++) {
      List<ParsedView> views =
          reading.dependents(table).stream()
              .flatMap(view -> index.refresh(view.name()).stream())
              .filter(view -> !view.view().created().isAfter(before))
              .toList();
      List<Impact.Need> needs =
          new ArrayList<>(
              Impact.of(storage, table, build.capture().source(), build.plan(), views).needs());
      // A view fails once one that it reads is wider than itself.
      Collections.reverse(needs);
      try {
        for (Impact.Need need : needs) {
          if (!need.mend().equals(need.recorded().mends().get(record.records()))
              && alter(
                  record,
                  need.view().view(),
                  need.recorded().with(record, need.mend(), need.depth()))) {
            mended++;
          }
        }
        return mended;
      } catch (CommitFailedException overtaken) {
        if (tries == TRIES) {
          throw overtaken;
        }
      }
    }
  }

  /** Takes a table's mends out of its views. A view that has had no other is then as it was. */
  public List<Finding> restore(RecordLocation record) {
    Map<TableName, Integer> depths = new TreeMap<>();
    for (StoredFile file : storage.children(MendedView.folder(record))) {
      if (file.name().matches("[\\w-]+\\.json")) {
        MendedView mended = Documents.read(storage, file.location(), MendedView.class);
        depths.merge(mended.original().name(), mended.depth(), Math::max);
      }
    }
    List<TableName> left = new ArrayList<>();
    for (TableName name :
        depths.keySet().stream().sorted(Comparator.comparing(depths::get)).toList()) {
      if (!restore(record, name, depths.getOrDefault(name, 0))) {
        left.add(name);
      }
    }
    return left.isEmpty()
        ? List.of()
        : List.of(
            Finding.warning(
                Code.VIEWS_MENDED,
                "The catalog did not let calve restore %s.".formatted(ViewReport.names(left)),
                "Create each again, from its old definition in %s."
                    .formatted(MendedView.folder(record))));
  }

  private boolean restore(RecordLocation record, TableName name, int depth) {
    for (int tries = 1; ; tries++) {
      Optional<View> view = index.refresh(name).map(ParsedView::view);
      Optional<MendedView> mended =
          view.map(found -> MendedView.of(storage, found)).filter(found -> found.has(record));
      try {
        return mended.isEmpty()
            || alter(record, view.orElseThrow(), mended.get().with(record, null, depth));
      } catch (CommitFailedException overtaken) {
        if (tries == TRIES) {
          throw overtaken;
        }
      }
    }
  }

  private boolean alter(RecordLocation record, View current, MendedView wanted) {
    try {
      gate.alterView(current, wanted.save(storage, record, current));
    } catch (CalveException e) {
      if (e.kind() != CalveException.Kind.FAILED) {
        throw e;
      }
      LOG.warn("The view {} was left as it is: {}", current.name(), e.getMessage());
      return false;
    }
    index.refresh(current.name());
    return true;
  }
}
