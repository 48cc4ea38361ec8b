package dev.calve.jobs.rewrite;

import java.io.IOException;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.parquet.io.DelegatingPositionOutputStream;

/** Lets Parquet's library write a file through calve's storage. */
record ParquetOutput(OutputFile file) implements org.apache.parquet.io.OutputFile {
  @Override
  public org.apache.parquet.io.PositionOutputStream create(long blockSize) {
    PositionOutputStream out = file.create();
    return new DelegatingPositionOutputStream(out) {
      @Override
      public long getPos() throws IOException {
        return out.getPos();
      }
    };
  }

  @Override
  public org.apache.parquet.io.PositionOutputStream createOrOverwrite(long blockSize) {
    return create(blockSize);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }
}
