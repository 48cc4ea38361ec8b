package dev.calve.jobs.convert;

import static java.util.Objects.requireNonNull;

import dev.calve.core.finding.Code;
import dev.calve.core.schema.ReaderSettings;
import dev.calve.core.schema.Source;
import dev.calve.jobs.inspect.Inspected;
import dev.calve.jobs.problem.FileProblem;
import dev.calve.jobs.problem.FileRejectedException;
import dev.calve.jobs.problem.ProblemCounts;
import dev.calve.jobs.rewrite.Concatenation;
import dev.calve.jobs.rewrite.FileRewriter;
import dev.calve.jobs.rewrite.FileRewriter.Copy;
import dev.calve.jobs.rewrite.FileRewriter.Read;
import dev.calve.jobs.schema.PartitionValues;
import dev.calve.jobs.shape.Footer;
import dev.calve.jobs.shape.Shape;
import dev.calve.jobs.source.ConversionContext;
import dev.calve.jobs.source.FileRange;
import dev.calve.storage.source.InventoryEntry;
import dev.calve.storage.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Makes the data files and inventory entries of one task, and rewrites what must be rewritten. */
final class Entries {
  final List<InventoryEntry> inventory = new ArrayList<>();
  final List<DataFile> files = new ArrayList<>();
  final List<ByteCopies.Copy> copies = new ArrayList<>();
  final ProblemCounts problems = new ProblemCounts();

  /** The ids of the columns that hold a value in some rewritten file. */
  final BitSet valued = new BitSet();

  private final Builder builder;
  private final ConversionContext conversion;
  private final PartitionValues values;
  private final Map<List<String>, StructLike> partitions = new HashMap<>();

  Entries(Builder builder) {
    this.builder = builder;
    this.conversion = builder.conversion();
    this.values = conversion.partitionValues();
  }

  /** Adds one of {@link Bins}' bins. */
  void add(List<Change> bin) throws IOException {
    List<Inspected> sources = new ArrayList<>();
    for (Change change : bin) {
      if (change instanceof Change.Kept kept) {
        if (builder.bins().copiesAgain(kept.entry())) {
          sources.add(inspectedAgain(kept.entry()));
        } else {
          inventory.add(kept.entry().kept());
        }
      } else if (change instanceof Change.Added added) {
        Inspected file = added.inspected();
        if (file.rows() == 0) {
          note(file, 0, null);
        } else if (file.problem() == null && !builder.demoted().contains(file.shapeId())) {
          DataFile referenced = file.dataFile(conversion.target().spec(), partition(file));
          if (conversion.options().rewriteAll()) {
            referenced = byteCopy(file.file(), referenced);
          }
          files.add(referenced);
          note(file, referenced.recordCount(), referenced);
        } else {
          sources.add(file);
        }
      }
    }
    if (!sources.isEmpty()) {
      sources.sort(Comparator.comparing(Inspected::file, InventoryEntry.MERGED_ORDER));
      rewrite(sources);
    }
  }

  /** The same data file in the table's own folder. Its bytes are copied later. */
  private DataFile byteCopy(SourceFile source, DataFile file) {
    String copy =
        builder.output().dataFolder()
            + "/"
            + UUID.randomUUID()
            + InventoryEntry.BYTE_COPY
            + file.format().name().toLowerCase(Locale.ROOT);
    copies.add(new ByteCopies.Copy(source, copy));
    return DataFiles.builder(conversion.target().spec()).copy(file).withPath(copy).build();
  }

  private Inspected inspectedAgain(InventoryEntry entry) {
    Shape shape = Footer.shapeOf(conversion.environment(), conversion.source(), entry.file());
    return new Inspected(
        entry.file(), shape, entry.shape(), entry.rows(), null, List.of(), null, List.of());
  }

  private void rewrite(List<Inspected> sources) throws IOException {
    Copy copy;
    try {
      copy = copy(sources);
    } catch (FileRejectedException rejection) {
      if (sources.size() == 1) {
        problems.add(rejection.problem(), sources.get(0).file());
        note(sources.get(0), 0, null);
      } else {
        // One by one, each file that cannot be read is named.
        for (Inspected source : sources) {
          rewrite(List.of(source));
        }
      }
      return;
    }
    valued.or(copy.valued());
    Optional.ofNullable(copy.file()).ifPresent(files::add);
    for (int i = 0; i < sources.size(); i++) {
      Inspected source = sources.get(i);
      Read read = copy.read().get(i);
      Stream.of(Code.TIMESTAMP_PRECISION, Code.GARBLED_TEXT, Code.ENGINES_DISAGREE)
          .filter(code -> source.remarks().stream().noneMatch(known -> known.code() == code))
          .flatMap(code -> Stream.ofNullable(read.remarks().get(code)))
          .forEach(remark -> problems.add(remark, source.file()));
      if (read.rows() == 0 && !hasHeader() && source.file().acid() == null) {
        problems.add(new FileProblem(Code.NO_ROWS, ""), source.file());
      }
      note(source, read.rows(), read.rows() == 0 ? null : copy.file());
    }
  }

  private Copy copy(List<Inspected> sources) throws IOException {
    Inspected first = sources.get(0);
    String folder = builder.output().dataFolder();
    List<Copy> pieces = sources.size() == 1 ? builder.pieces().get(first.file().identity()) : null;
    return pieces != null
        ? new Concatenation(conversion, folder).join(pieces)
        : new FileRewriter(conversion, folder)
            .rewrite(
                sources.stream().map(source -> FileRange.whole(source.file())).toList(),
                requireNonNull(first.shape()),
                partition(first));
  }

  /** A count that is known beforehand stands, so that verification holds the copy to it. */
  private void note(Inspected source, long rowsRead, @Nullable DataFile target) {
    inventory.add(
        new InventoryEntry(
            source.file(),
            source.shapeId(),
            source.rows() == Footer.UNCOUNTED ? rowsRead : source.rows(),
            target == null ? null : target.location(),
            true));
  }

  private StructLike partition(Inspected source) {
    return partitions.computeIfAbsent(source.file().partition(), values::tuple);
  }

  /** A header explains a file that has bytes and no rows. */
  private boolean hasHeader() {
    Source source = conversion.source();
    return source.option("header").map(Boolean::parseBoolean).orElse(false)
        || !source.setting(ReaderSettings.HEADER_LINES).orElse("0").equals("0");
  }
}
