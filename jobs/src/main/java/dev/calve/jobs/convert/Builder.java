package dev.calve.jobs.convert;

import dev.calve.core.job.ConvertJob;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.rewrite.FileRewriter;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.storage.source.InventoryPages;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.io.OutputFile;

/**
 * Writes a manifest and a page of the inventory in each task.
 *
 * @param pieces what {@link LargeFiles} has rewritten already
 */
record Builder(
    ConversionContext conversion,
    ConvertJob.Output output,
    Set<String> demoted,
    Bins bins,
    Map<UUID, List<FileRewriter.Copy>> pieces,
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

  Built build(Iterator<List<Change>> bins) throws IOException {
    Entries entries = new Entries(this);
    while (bins.hasNext()) {
      entries.add(bins.next());
    }
    ByteCopies.make(conversion.storage(), entries.copies);
    List<DataFile> files =
        entries.files.stream()
            .flatMap(file -> safeguards.entries(file, conversion.target().spec()).stream())
            .toList();
    return new Built(
        files.isEmpty() ? List.of() : List.of(manifest(files)),
        files.stream().mapToLong(DataFile::fileSizeInBytes).sum(),
        entries.inventory.isEmpty()
            ? List.of()
            : List.of(
                InventoryPages.write(
                    conversion.storage(), output.inventoryFolder(), entries.inventory)),
        entries.problems,
        entries.valued);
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
