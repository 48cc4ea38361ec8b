package dev.calve.jobs.problem;

import dev.calve.core.CalveException;
import dev.calve.core.finding.Code;
import dev.calve.storage.Storage;
import dev.calve.storage.source.SourceFile;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;

/**
 * Why a file cannot be referenced as it lies.
 *
 * @param cause a clause that can follow a colon
 */
public record FileProblem(Code code, String cause) implements Serializable {
  private static final Set<Code> FIXED_BY_REWRITING =
      EnumSet.of(
          Code.FILE_FORMAT,
          Code.FIELD_IDS,
          Code.COLUMN_MAPPING,
          Code.COLUMN_TYPE,
          Code.DECIMAL_SCALE,
          Code.NESTED_LAYOUT,
          Code.TIMESTAMP_UNIT,
          Code.TIMESTAMP_ZONE,
          Code.LEGACY_CALENDAR,
          Code.CHAR_PADDING,
          Code.SHARED_LOCATION,
          Code.COLUMN_DEFAULT,
          Code.WRONG_STATISTICS,
          Code.ACID_FILES,
          Code.LINKED_FILES,
          Code.READS_DIFFERENTLY);

  public boolean fixedByRewrite() {
    return FIXED_BY_REWRITING.contains(code);
  }

  public FileRejectedException rejection() {
    return new FileRejectedException(this);
  }

  /**
   * What a failure to read a source file says about the file. A failure that says nothing about it,
   * because storage is down or the file was replaced, ends the job instead.
   */
  public static FileProblem reading(SourceFile file, Storage storage, Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof FileRejectedException rejection) {
        return rejection.problem();
      }
      if (cause instanceof FileChangedException changed) {
        throw changed;
      }
      if (cause instanceof CalveException known
          && known.kind() == CalveException.Kind.UNAVAILABLE) {
        throw known;
      }
    }
    if (!file.unchanged(storage)) {
      throw new FileChangedException(file.location());
    }
    return new FileProblem(Code.UNREADABLE_FILE, CalveException.describe(failure));
  }
}
