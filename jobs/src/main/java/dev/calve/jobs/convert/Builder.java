package dev.calve.jobs.convert;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.job.ConvertJob;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.jobs.inspect.Inspected;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.rewrite.FileRewriter;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.InventoryPages;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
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
    ConversionContext conversion,
    ConvertJob.Output output,
    Set<String> demoted,
    Safeguards safeguards)
    implements Serializable {
  static final int FORMAT_VERSION = 2;

  /**
   * What tasks wrote.
   *
   * @param bytes the size of the manifests' data files
   * @param valued the ids of the columns that hold a value in some rewritten file
   */
  record Built(
      List<ManifestFile> manifests,
      long bytes,
      List<String> inventory,
      ProblemCounts problems,
      BitSet valued)
      implements Serializable {
    static final Built NOTHING =
        new Built(List.of(), 0, List.of(), new ProblemCounts(), new BitSet());

    Built plus(Built other) {
      BitSet either = (BitSet) valued.clone();
      either.or(other.valued);
      return new Built(
          Stream.concat(manifests.stream(), other.manifests.stream()).toList(),
          bytes + other.bytes,
          Stream.concat(inventory.stream(), other.inventory.stream()).toList(),
          problems.plus(other.problems),
          either);
    }
  }

  Built build(Iterator<Change> changes) throws IOException {
    PartitionSpec spec = conversion.target().spec();
    PartitionValues values = conversion.partitionValues();
    Map<List<String>, StructLike> partitions = new HashMap<>();
    List<InventoryEntry> inventory = new ArrayList<>();
    List<DataFile> files = new ArrayList<>();
    ProblemCounts problems = new ProblemCounts();
    BitSet valued = new BitSet();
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
                problems,
                valued);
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
        files.stream().mapToLong(DataFile::fileSizeInBytes).sum(),
        inventory.isEmpty()
            ? List.of()
            : List.of(
                InventoryPages.write(conversion.storage(), output.inventoryFolder(), inventory)),
        problems,
        valued);
  }

  private Optional<DataFile> dataFile(
      Inspected inspected, StructLike partition, ProblemCounts problems, BitSet valued)
      throws IOException {
    if (inspected.rows() == 0) {
      return Optional.empty();
    }
    if (inspected.problem() == null && !demoted.contains(inspected.shapeId())) {
      return Optional.of(inspected.dataFile(conversion.target().spec(), partition));
    }
    SourceFile file = inspected.file();
    Map<Code, FileProblem> remarks = new EnumMap<>(Code.class);
    try {
      FileRewriter.Copy copy =
          new FileRewriter(conversion, output.dataFolder())
              .rewrite(
                  file,
                  requireNonNull(inspected.shape()),
                  partition,
                  remark -> remarks.putIfAbsent(remark.code(), remark));
      inspected.remarks().forEach(known -> remarks.remove(known.code()));
      Stream.of(Code.TIMESTAMP_PRECISION, Code.GARBLED_TEXT)
          .flatMap(code -> Stream.ofNullable(remarks.get(code)))
          .forEach(remark -> problems.add(remark, file));
      if (copy.file().isEmpty() && !hasHeader()) {
        problems.add(new FileProblem(Code.NO_ROWS, ""), file);
      }
      valued.or(copy.valued());
      return copy.file();
    } catch (FileRejectedException rejection) {
      problems.add(rejection.problem(), file);
      return Optional.empty();
    }
  }

  /** A header explains a file that has bytes and no rows. */
  private boolean hasHeader() {
    Source source = conversion.source();
    return source.option("header").map(Boolean::parseBoolean).orElse(false)
        || !source.setting(ReaderSettings.HEADER_LINES).orElse("0").equals("0");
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
