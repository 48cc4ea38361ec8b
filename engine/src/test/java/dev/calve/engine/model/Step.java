package dev.calve.engine.model;

/** One event in a table's life. A step that does not fit the table's state is passed over. */
sealed interface Step {
  /** A coordinator starts on a request, and works until its end or until the stop. */
  record Ask(Command command, boolean dryRun, boolean acceptsRisks, Stop stop) implements Step {
    Ask dry() {
      return new Ask(command, true, acceptsRisks, stop);
    }

    Ask accepting() {
      return new Ask(command, dryRun, true, stop);
    }

    Ask until(Stop at) {
      return new Ask(command, dryRun, acceptsRisks, at);
    }

    @Override
    public String toString() {
      return command + (dryRun ? " --dry-run" : "") + (acceptsRisks ? " --accept" : "") + stop;
    }
  }

  /** The coordinator that has been paused for longest goes on. */
  record Resume(Stop stop) implements Step {
    @Override
    public String toString() {
      return "resume" + stop;
    }
  }

  /** Once the table is Iceberg, this is a late writer's, which still has Hive's definition. */
  record Hive(HiveStatement statement, String day) implements Step {
    @Override
    public String toString() {
      return "Hive: " + statement + " " + day;
    }
  }

  record Iceberg(IcebergStatement statement, String day) implements Step {
    @Override
    public String toString() {
      return "Iceberg: " + statement + " " + day;
    }
  }

  /** What other clients do to the catalog's entry. */
  enum Ddl implements Step {
    RENAME,
    CREATE_UNDER_OLD_NAME,
    /** Puts back the very definition that was converted. */
    STALE_ALTER,
    STALE_ALTER_OF_A_PROPERTY,
    DROP
  }

  enum HiveStatement {
    INSERT,
    OVERWRITE,
    DROP_PARTITION,
    MSCK_REPAIR,
    /** Puts a file into the partition's usual folder, and tells no catalog. */
    WRITE_BY_PATH,
    /** An insert that was running at the cut-over, and lands in the entry's new location. */
    FOLLOW_ENTRY,
    OPEN_WRITE,
    COMMIT_WRITE,
    ADD_COLUMN
  }

  enum IcebergStatement {
    APPEND,
    APPEND_TO_BRANCH,
    DELETE_PARTITION,
    DELETE_ROW_COPY_ON_WRITE,
    DELETE_ROW_MERGE_ON_READ,
    COMPACT
  }

  static Ask ask(Command command) {
    return new Ask(command, false, false, Stop.NEVER);
  }

  static Step resume() {
    return new Resume(Stop.NEVER);
  }

  static Step hive(HiveStatement statement, String day) {
    return new Hive(statement, day);
  }

  static Step iceberg(IcebergStatement statement, String day) {
    return new Iceberg(statement, day);
  }
}
