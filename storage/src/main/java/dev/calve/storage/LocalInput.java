package dev.calve.storage;

import java.io.IOException;
import java.io.RandomAccessFile;
import org.apache.iceberg.io.SeekableInputStream;

/** A local file with a small buffer, since Avro and Thrift decoders read byte by byte. */
final class LocalInput extends SeekableInputStream {
  private final RandomAccessFile file;
  private final byte[] buffer = new byte[8192];
  private long bufferStart;
  private int buffered;
  private long position;

  LocalInput(RandomAccessFile file) {
    this.file = file;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void seek(long target) {
    position = target;
  }

  @Override
  public int read() throws IOException {
    return inBuffer() || fill() ? buffer[(int) (position++ - bufferStart)] & 0xff : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    int count;
    if (length <= buffer.length && inBuffer() && position + length <= bufferStart + buffered) {
      System.arraycopy(buffer, (int) (position - bufferStart), bytes, offset, length);
      count = length;
    } else {
      file.seek(position);
      count = file.read(bytes, offset, length);
    }
    position += Math.max(count, 0);
    return count;
  }

  private boolean inBuffer() {
    return position >= bufferStart && position < bufferStart + buffered;
  }

  private boolean fill() throws IOException {
    file.seek(position);
    bufferStart = position;
    buffered = Math.max(file.read(buffer), 0);
    return buffered > 0;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
