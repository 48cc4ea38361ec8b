package dev.calve.jobs.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.calve.core.job.ConvertJob;
import dev.calve.core.request.Options;
import dev.calve.core.request.VerifyLevel;
import dev.calve.jobs.Warehouse;
import dev.calve.jobs.runtime.WorkerEnvironment;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job whose storage fails at any write gives no result, and does no harm to its repetition. */
@Tag("external")
class FailedWritesTest {
  private static final AtomicInteger LEFT = new AtomicInteger();

  /**
   * The local disk, on which writing stops for good at a chosen point: before a file, or after it
   * with the reply lost.
   */
  public static final class Faulty extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("faulty:///");
    }

    @Override
    public FSDataOutputStream create(
        org.apache.hadoop.fs.Path file,
        FsPermission permission,
        boolean overwrite,
        int buffer,
        short replication,
        long block,
        Progressable progress)
        throws IOException {
      return create(file, overwrite, buffer, replication, block, progress);
    }

    @Override
    public FSDataOutputStream create(
        org.apache.hadoop.fs.Path file,
        boolean overwrite,
        int buffer,
        short replication,
        long block,
        Progressable progress)
        throws IOException {
      pass();
      return new FSDataOutputStream(
          super.create(file, overwrite, buffer, replication, block, progress), null) {
        private boolean closed;

        @Override
        public void close() throws IOException {
          super.close();
          if (!closed) {
            closed = true;
            pass();
          }
        }
      };
    }

    /** Reading or setting a permission would start a process. */
    @Override
    public FileStatus getFileStatus(org.apache.hadoop.fs.Path file) throws IOException {
      FileStatus real = super.getFileStatus(file);
      return new FileStatus(
          real.getLen(),
          real.isDirectory(),
          1,
          real.getBlockSize(),
          real.getModificationTime(),
          real.getPath());
    }

    @Override
    public void setPermission(org.apache.hadoop.fs.Path file, FsPermission permission) {}

    private static void pass() throws IOException {
      if (LEFT.getAndDecrement() <= 0) {
        throw new IOException("the disk is gone");
      }
    }
  }

  @Test
  void everyWriteOfAConversion(@TempDir Path folder) throws IOException {
    Warehouse table =
        new Warehouse(
            folder, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", "id:int", "p:int");
    for (String p : List.of("1", "2")) {
      Files.writeString(
          Files.createDirectories(table.partition("p=" + p, p)).resolve("rows"), p + "\n");
    }
    WorkerEnvironment environment =
        new WorkerEnvironment(Map.of("fs.faulty.impl", Faulty.class.getName()));
    Options options = Warehouse.options(true, VerifyLevel.FULL);
    int point = 0;
    for (boolean fired = true; fired; point++) {
      String home = "faulty:" + folder.resolve("attempt" + point);
      LEFT.set(point);
      Throwable failure =
          catchThrowable(
              () ->
                  assertThat(table.convert(environment, home, options, Safeguards.ALL).staged())
                      .isNotNull());
      fired = LEFT.get() < 0;
      if (fired) {
        assertThat(failure).as("at point %d", point).hasStackTraceContaining("the disk is gone");
      }

      LEFT.set(Integer.MAX_VALUE);
      ConvertJob.Result again = table.convert(environment, home, options, Safeguards.ALL);

      assertThat(again.evidence().rowsCompared()).as("after point %d", point).isEqualTo(2);
      assertThat(
              TableMetadataParser.read(environment.storage().io(), again.staged().metadata())
                  .currentSnapshot()
                  .summary())
          .containsEntry("total-records", "2");
    }
    assertThat(point)
        .as("two copies, a manifest, an inventory, a manifest list and the metadata")
        .isGreaterThan(12);
  }
}
