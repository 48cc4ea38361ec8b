package dev.calve.jobs.convert;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.job.ConvertJob;
import dev.calve.jobs.Conversion;
import dev.calve.jobs.Refusal;
import dev.calve.jobs.Tally;
import dev.calve.jobs.Trouble;
import dev.calve.jobs.inspect.Inspected;
import dev.calve.jobs.rewrite.Rewriter;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.shape.Footer;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.OutputFile;

/**
 * Rewrites what must be rewritten, and writes a manifest and a page of the inventory in each task.
 */
record Builder(
    Conversion conversion, ConvertJob.Output output, Set<String> demoted, Safeguards safeguards)
    implements Serializable {
  static final int FORMAT_VERSION = 2;

  /** What tasks wrote. */
  record Built(List<ManifestFile> manifests, List<String> inventory, Tally troubles)
      implements Serializable {
    static final Built NOTHING = new Built(List.of(), List.of(), new Tally());

    Built plus(Built other) {
      return new Built(
          Stream.concat(manifests.stream(), other.manifests.stream()).toList(),
          Stream.concat(inventory.stream(), other.inventory.stream()).toList(),
          troubles.plus(other.troubles));
    }
  }

  Built build(Iterator<Change> changes) throws IOException {
    PartitionSpec spec = conversion.target().spec();
    PartitionValues values = conversion.partitionValues();
    Map<List<String>, StructLike> partitions = new HashMap<>();
    List<InventoryEntry> inventory = new ArrayList<>();
    List<DataFile> files = new ArrayList<>();
    Tally troubles = new Tally();
    while (changes.hasNext()) {
      Change change = changes.next();
      if (change instanceof Change.Kept kept) {
        inventory.add(kept.entry().kept());
      } else if (change instanceof Change.Added added) {
        Inspected inspected = added.inspected();
        Optional<DataFile> file =
            dataFile(
                inspected,
                partitions.computeIfAbsent(inspected.file().partition(), values::tuple),
                troubles);
        long rows =
            inspected.rows() == Footer.UNCOUNTED
                ? file.map(DataFile::recordCount).orElse(0L)
                : inspected.rows();
        inventory.add(
            new InventoryEntry(
                inspected.file(),
                inspected.shapeId(),
                rows,
                file.map(DataFile::location).orElse(null),
                true));
        file.ifPresent(present -> files.addAll(safeguards.entries(present, spec)));
      }
    }
    return new Built(
        files.isEmpty() ? List.of() : List.of(manifest(files)),
        inventory.isEmpty()
            ? List.of()
            : List.of(
                InventoryPages.write(conversion.storage(), output.inventoryFolder(), inventory)),
        troubles);
  }

  private Optional<DataFile> dataFile(Inspected inspected, StructLike partition, Tally troubles)
      throws IOException {
    if (inspected.rows() == 0) {
      return Optional.empty();
    }
    if (inspected.trouble() == null && !demoted.contains(inspected.shapeId())) {
      return Optional.of(inspected.dataFile(conversion.target().spec(), partition));
    }
    SourceFile file = inspected.file();
    Map<Code, Trouble> remarks = new EnumMap<>(Code.class);
    try {
      Optional<DataFile> copy =
          new Rewriter(conversion, output.dataFolder())
              .rewrite(
                  file,
                  requireNonNull(inspected.shape()),
                  partition,
                  remark -> remarks.putIfAbsent(remark.code(), remark));
      Trouble precision = remarks.get(Code.TIMESTAMP_PRECISION);
      if (precision != null
          && inspected.remarks().stream().noneMatch(remark -> remark.code() == precision.code())) {
        troubles.add(precision, file);
      }
      return copy;
    } catch (Refusal refusal) {
      troubles.add(refusal.trouble(), file);
      return Optional.empty();
    }
  }

  private ManifestFile manifest(List<DataFile> files) throws IOException {
    OutputFile location =
        conversion
            .storage()
            .io()
            .newOutputFile(output.metadataFolder() + "/" + UUID.randomUUID() + "-m0.avro");
    ManifestWriter<DataFile> writer =
        ManifestFiles.write(FORMAT_VERSION, conversion.target().spec(), location, null);
    try (writer) {
      files.forEach(writer::add);
    }
    return writer.toManifestFile();
  }
}
