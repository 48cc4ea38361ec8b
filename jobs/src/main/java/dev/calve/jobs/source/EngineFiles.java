package dev.calve.jobs.source;

import dev.calve.core.schema.Source;
import dev.calve.core.schema.SourceFormat;
import dev.calve.core.table.Layout;
import dev.calve.core.table.Locations;
import dev.calve.core.table.Partition;
import dev.calve.jobs.runtime.StorageFileSystem;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.InvalidInputException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.execution.datasources.PathFilterFactory;
import org.apache.spark.sql.execution.datasources.PathFilterStrategy;
import org.apache.spark.util.HadoopFSUtils;
import scala.collection.JavaConverters;

/** Asks the engine's own listing which files it would read in a folder. */
public final class EngineFiles {
  private EngineFiles() {}

  /** Their locations, by their {@linkplain Locations#canonical canonical} ones. */
  public static Map<String, String> in(ConversionContext conversion, Partition partition)
      throws IOException {
    Source source = conversion.source();
    String folder = partition.location();
    Layout layout = source.layoutOf(partition);
    Configuration conf = StorageFileSystem.configuration(conversion.environment(), folder);
    SourceFormat format = source.formatOf(layout);
    if (source.symlinks(partition)) {
      return listed(conversion, conf, folder);
    }
    boolean hive =
        source.provider() == null && format != SourceFormat.PARQUET && format != SourceFormat.ORC;
    Map<String, String> files = new TreeMap<>();
    (hive
            ? ofInputFormat(SerDes.job(conf, source), folder, layout)
            : ofSpark(conversion, conf, folder))
        .map(Path::toString)
        // Hive would read a file that is still being copied, and fail when it is renamed.
        .filter(location -> !location.endsWith("._COPYING_"))
        .forEach(location -> files.put(Locations.canonical(location), location));
    return files;
  }

  /** The targets that Hive finds in a symlink partition's manifests. */
  private static Map<String, String> listed(
      ConversionContext conversion, Configuration conf, String folder) throws IOException {
    JobConf job = SerDes.job(conf, conversion.source());
    job.setBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, true);
    FileInputFormat.setInputPaths(job, new Path(folder));
    Map<String, String> files = new TreeMap<>();
    for (InputSplit split : new SymlinkTextInputFormat().getSplits(job, 1)) {
      FileSplit target = ((SymlinkTextInputFormat.SymlinkTextInputSplit) split).getTargetSplit();
      if (target.getLength() > 0) {
        files.put(Locations.canonical(target.getPath().toString()), target.getPath().toString());
      }
    }
    return files;
  }

  private static Stream<Path> ofInputFormat(JobConf job, String folder, Layout layout)
      throws IOException {
    // As Hive on Tez.
    job.setBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, true);
    FileInputFormat.setInputPaths(job, new Path(folder));
    try {
      InputSplit[] splits = SerDes.inputFormat(job, layout).getSplits(job, 1);
      return Arrays.stream(splits)
          .map(FileSplit.class::cast)
          .filter(split -> split.getLength() > 0)
          .map(FileSplit::getPath);
    } catch (InvalidInputException noFolder) {
      return Stream.empty();
    }
  }

  private static Stream<Path> ofSpark(
      ConversionContext conversion, Configuration conf, String folder) throws IOException {
    Source source = conversion.source();
    FileSystem files = new Path(folder).getFileSystem(conf);
    Path root = files.makeQualified(new Path(folder));
    List<PathFilterStrategy> filters =
        source.registersPartitions()
            ? List.of()
            : JavaConverters.seqAsJavaList(
                PathFilterFactory.create(SparkFormat.options(source, conversion.zone())));
    scala.collection.Seq<Path> roots =
        source.partitioned()
            ? JavaConverters.asScalaBuffer(List.of(root))
            : SparkHadoopUtil.get().globPathIfNecessary(files, root);
    // Below the threshold that this gives, Spark lists in the calling thread and needs no context.
    return JavaConverters.seqAsJavaList(
            HadoopFSUtils.parallelListLeafFiles(
                null, roots.toList(), conf, null, true, true, Integer.MAX_VALUE, 1))
        .stream()
        .flatMap(
            listed ->
                JavaConverters.seqAsJavaList(listed._2()).stream()
                    .filter(
                        file ->
                            source.readsSubfolders()
                                || file.getPath().equals(listed._1())
                                || file.getPath().getParent().equals(listed._1())))
        .filter(
            file -> file.getLen() > 0 && filters.stream().allMatch(filter -> filter.accept(file)))
        .map(FileStatus::getPath);
  }
}
