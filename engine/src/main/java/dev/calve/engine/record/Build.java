package dev.calve.engine.record;

import dev.calve.core.finding.Finding;
import dev.calve.core.job.Mirror;
import dev.calve.core.request.Options;
import dev.calve.core.status.Evidence;
import dev.calve.core.status.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finished attempt: a verified mirror of a Hive table, and how it came about.
 *
 * @param parent the build that this one went on from
 * @param pages how many of the capture's pages the mirror covers
 * @param change what it did, in words
 */
public record Build(
    String id,
    @Nullable String parent,
    Capture capture,
    int pages,
    Options options,
    Mirror mirror,
    Plan plan,
    List<Finding> findings,
    Evidence evidence,
    String change) {}
