package dev.calve.engine.evolve;

import java.util.List;
import org.apache.iceberg.TableMetadata;

/** Metadata that is not committed yet, and a phrase for each change in it. */
record MetadataEdit(TableMetadata metadata, List<String> changes) {}
