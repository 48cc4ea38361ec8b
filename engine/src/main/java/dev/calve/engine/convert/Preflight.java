package dev.calve.engine.convert;

import dev.calve.catalog.Entry;
import dev.calve.core.check.DefinitionChecks;
import dev.calve.core.finding.Code;
import dev.calve.core.finding.Finding;
import dev.calve.core.request.Action;
import dev.calve.core.schema.Source;
import dev.calve.engine.Blocked;
import dev.calve.engine.Work;
import dev.calve.engine.record.Home;
import java.util.ArrayList;
import java.util.List;

/** What can be said about converting an entry before any file is read. */
public final class Preflight {
  private Preflight() {}

  /** The findings that do not block. Those that do are thrown. */
  public static List<Finding> check(Work work, Entry entry) {
    Source source = Source.of(entry.table());
    List<Finding> findings = new ArrayList<>(DefinitionChecks.of(source));
    if (!entry.table().view()) {
      findings.addAll(work.catalog().findings(entry));
    }
    if (!Finding.anyBlocks(Finding.accepting(findings, work.options().accept()))) {
      Home home =
          Home.of(entry.table(), work.options())
              .orElseThrow(
                  () -> unsafe("The table's folder is a whole bucket, with no place beside it."));
      requireApart(home, source.location());
      findings.addAll(work.storage().findings(source.location(), home.folder()));
    }
    if (work.request().action() == Action.SNAPSHOT) {
      findings.add(
          Finding.info(
              Code.ACCESS_GRANTS,
              "The snapshot shows the table's rows under another name. Ranger, Lake Formation and IAM grants, masks and row filters on %s do not apply to it, while those on its database do."
                  .formatted(work.table()),
              "If the table has grants of its own, give the snapshot the same."));
    }
    return Blocked.unlessAccepted(findings, work.options());
  }

  static void requireApart(Home home, String sourceFolder) {
    if (home.overlaps(sourceFolder)) {
      throw unsafe(
          "calve's folder %s overlaps the table's folder %s, so one side's clean-up would delete the other's files."
              .formatted(home.folder(), sourceFolder));
    }
  }

  private static Blocked unsafe(String message) {
    return Blocked.by(
        Code.UNSAFE_ROOT, message, "Give a --root that lies outside the table's folders.");
  }
}
