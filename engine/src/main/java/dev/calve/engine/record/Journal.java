package dev.calve.engine.record;

import dev.calve.catalog.Entry;
import dev.calve.core.finding.Finding;
import dev.calve.core.status.Phase;
import dev.calve.core.status.Plan;
import dev.calve.storage.Storage;
import dev.calve.storage.StoredFile;
import dev.calve.storage.source.Documents;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table's steps, in numbered write-once files. Of two writers, one gets a number and the other
 * the next.
 */
public final class Journal {
  private final Storage storage;
  private final String folder;

  /** A step never changes, so it is read once. */
  private final Map<String, Step> read = new ConcurrentHashMap<>();

  public Journal(Storage storage, Home home) {
    this.storage = storage;
    this.folder = home.records() + "/steps";
  }

  /** The last steps, oldest first. */
  public List<Step> recent(int most) {
    List<String> files =
        storage.children(folder).stream()
            .filter(file -> file.name().matches("\\d+\\.json"))
            .map(StoredFile::location)
            .sorted()
            .toList();
    return files.stream()
        .skip(Math.max(0, files.size() - most))
        .map(
            file -> read.computeIfAbsent(file, absent -> Documents.read(storage, file, Step.class)))
        .toList();
  }

  public Optional<Step> last() {
    return recent(1).stream().findFirst();
  }

  public Standing standing() {
    return last().map(Step::standing).orElse(Standing.NONE);
  }

  public void add(Phase phase, String message, UnaryOperator<Standing> change) {
    append(phase, message, List.of(), null, null, change);
  }

  /** Notes why a request did not go through. */
  public void addSetback(Phase phase, List<Finding> findings, @Nullable Plan plan, Entry entry) {
    String message =
        findings.stream()
            .filter(Finding::blocks)
            .map(finding -> finding.code().name())
            .distinct()
            .collect(Collectors.joining(", ", "Stopped by ", "."));
    append(phase, message, findings, plan, entry.version(), UnaryOperator.identity());
  }

  private void append(
      Phase phase,
      String message,
      List<Finding> findings,
      @Nullable Plan plan,
      @Nullable String version,
      UnaryOperator<Standing> change) {
    boolean written = false;
    while (!written) {
      Optional<Step> last = last();
      long number = last.map(Step::number).orElse(0L) + 1;
      Standing standing = change.apply(last.map(Step::standing).orElse(Standing.NONE));
      Step step =
          new Step(number, Instant.now(), phase, message, findings, plan, version, standing);
      String file = String.format(Locale.ROOT, "%s/%010d.json", folder, number);
      written = Documents.writeOnce(storage, file, step);
      if (written) {
        read.put(file, step);
      }
    }
  }
}
